import { devNull } from 'node:os';

/** Without keys, AWS's chain would read the developer's profiles, and then ask the machine's metadata address. */
export const NO_AWS = {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
};
