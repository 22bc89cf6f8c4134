import { X509Certificate } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, UsageError } from '../core/errors.ts';
import { isIssuedBy } from './certificate.ts';

const PEM_CERTIFICATE = /-----BEGIN (TRUSTED )?CERTIFICATE-----[^-]+-----END \1CERTIFICATE-----/g;
const CERTIFICATE_FILE = /\.(?:pem|crt|cer|der)$/i;
/** Of one signature. Real ones bring under ten, and each pair may cost a verification. */
export const MAX_CERTIFICATES = 100;

const stores = new Map<string, X509Certificate[]>();

/** The certificates of a PEM or DER file, or of a folder of them. Throws a `UsageError` if there are none. */
export function loadTrustStore(path: string | undefined): X509Certificate[] | undefined {
  if (path === undefined) return undefined;
  if (!stores.has(path)) stores.set(path, readStore(path));
  return stores.get(path);
}

function readStore(path: string): X509Certificate[] {
  let current = path;
  try {
    const names = statSync(path).isDirectory() && readdirSync(path).filter((name) => CERTIFICATE_FILE.test(name));
    const files = names ? names.map((name) => join(path, name)) : [path];
    if (files.length === 0) throw new Error('it has no file that ends in .pem, .crt, .cer or .der');
    return files.flatMap((file) => {
      const bytes = readFileSync((current = file));
      return (bytes.toString('latin1').match(PEM_CERTIFICATE) ?? [bytes]).map((each) => new X509Certificate(each));
    });
  } catch (error) {
    throw new UsageError(`The trust store ${current} does not give certificates in PEM or DER (${messageOf(error)}).`);
  }
}

/** Whether the first certificate is in the store, or a chain of authorities leads from it to one that is. */
export function leadsToStore([signer, ...others]: X509Certificate[], store: X509Certificate[]): boolean {
  const authorities = others.slice(0, MAX_CERTIFICATES).filter(({ ca }) => ca);
  const reached = new Set(signer && [signer]);
  for (const certificate of reached) {
    const issued = (issuer: X509Certificate) => isIssuedBy(certificate, issuer);
    if (store.some((anchor) => anchor.raw.equals(certificate.raw) || (anchor.ca && issued(anchor)))) return true;
    for (const issuer of authorities) if (!reached.has(issuer) && issued(issuer)) reached.add(issuer);
  }
  return false;
}
