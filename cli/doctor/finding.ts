import { messageOf } from '../../core/errors.ts';

export interface Finding {
  check: string;
  level: 'ok' | 'warning' | 'failure';
  message: string;
  /** Of a warning or a failure. */
  fix?: string;
}

type Diagnosis = Omit<Finding, 'check'>;

export const ok = (message: string): Diagnosis => ({ level: 'ok', message });
export const warning = (message: string, fix: string): Diagnosis => ({ level: 'warning', message, fix });
export const failure = (message: string, fix: string): Diagnosis => ({ level: 'failure', message, fix });

const UNTRUSTED = /self.signed|unable to (?:verify|get local issuer)|certificate/i;
const TRUST =
  'Give its authority in NODE_EXTRA_CA_CERTS (caCertificates in the chart), and use a name that its certificate has.';

/** `fix` goes with whatever `look` throws. */
export async function check(name: string, fix: string, look: () => Diagnosis | Promise<Diagnosis>): Promise<Finding> {
  try {
    return { check: name, ...(await look()) };
  } catch (error) {
    const isOfTls = name !== 'settings' && UNTRUSTED.test(messageOf(error));
    return { check: name, ...failure(messageOf(error), isOfTls ? TRUST : fix) };
  }
}
