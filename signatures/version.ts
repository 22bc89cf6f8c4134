import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { messageOf, UsageError } from '../core/errors.ts';
import { packageFile } from '../core/package-files.ts';
import type { SignatureSettings } from '../core/signature-report.ts';
import { loadTrustStore } from './trust-store.ts';

/** Raise it when the same file and settings give another report. */
const CODE_VERSION = 5;
const DIGEST_LENGTH = 12;

const versions = new WeakMap<SignatureSettings, string>();

export function modelFile({ model }: SignatureSettings): string {
  return model ?? packageFile('models/signatures.onnx');
}

/** Changes with the code, the detector, the trust store and the page cap. Throws a `UsageError` for a wrong setting. */
export function signaturesVersion(settings: SignatureSettings): string {
  if (!versions.has(settings)) {
    const trusted = loadTrustStore(settings.trustStore)?.map(({ fingerprint256 }) => fingerprint256);
    const digest = createHash('sha256')
      .update(readModel(settings))
      .update(JSON.stringify([trusted?.sort(), settings.maxPages]));
    versions.set(settings, `${CODE_VERSION}-${digest.digest('hex').slice(0, DIGEST_LENGTH)}`);
  }
  return versions.get(settings)!;
}

function readModel(settings: SignatureSettings): Buffer {
  try {
    return readFileSync(modelFile(settings));
  } catch (error) {
    throw new UsageError(`DOCAI_SIGNATURE_MODEL cannot be read (${messageOf(error)}).`);
  }
}
