import { Failure, messageOf, UsageError } from '../core/errors.ts';
import type { Settings } from '../core/settings.ts';

export interface AwsCredentials {
  accessKeyId: string;
  secretAccessKey: string;
  sessionToken?: string;
  expiration?: Date;
}

// On Node 20 the SDK prints a notice about its later versions, which would land among the JSON lines of the log.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= 'true';

/** AWS's clients would wait for ever. */
export const SILENCE_LIMITS = { connectionTimeout: 10_000, socketTimeout: 60_000 };

/**
 * The keys of the settings, or else those of AWS's standard chain, which is loaded only then. The chain keeps what it
 * has found and renews it before it expires, so ask before each request.
 */
export function credentialsOf(
  { accessKey, secretKey, sessionToken }: Settings['s3'],
  region: string | undefined,
): () => Promise<AwsCredentials> {
  if (accessKey && secretKey)
    return () => Promise.resolve({ accessKeyId: accessKey, secretAccessKey: secretKey, sessionToken });
  if (accessKey || secretKey) throw new UsageError('Set both AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or neither.');
  const chain = import('@aws-sdk/credential-provider-node').then(({ defaultProvider }) =>
    defaultProvider({ clientConfig: { region, requestHandler: SILENCE_LIMITS } }),
  );
  return async () => {
    try {
      return await (
        await chain
      )();
    } catch (cause) {
      // The chain says the same when nothing is set up as when a node's agent is restarting, so it is worth another try.
      const message =
        `There are no credentials for the object store (${messageOf(cause).split('\n')[0]}). ` +
        'Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE, or give the service account a role. ' +
        'For a public bucket, set S3_ANONYMOUS=true';
      throw new Failure('source-unavailable', message, { cause });
    }
  };
}
