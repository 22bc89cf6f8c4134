import { hasSignature, type SignatureReport } from '../../core/signature-report.ts';
import { SIGNATURE_METADATA } from '../derived.ts';
import { toJson } from '../json.ts';
import type { ResultStorage } from './storage.ts';

/** Later steps are given what the column `signature_metadata` shows. */
export const signatureResult: ResultStorage<SignatureReport> = {
  write: (result, { stamp }) => ({
    signatures: result ? [stamp, Number(hasSignature(result)), toJson(result)] : [stamp, 0, ''],
  }),
  shown: SIGNATURE_METADATA,
  copy: { select: 'signatures.3', load: (json: string) => JSON.parse(json) as SignatureReport },
};
