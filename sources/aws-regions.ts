/** Also the dual-stack, FIPS and VPC forms, and the older ones with a hyphen or with "queue". */
const REGIONAL_HOST =
  /(?:^|[.-])([a-z]{2}(?:-gov)?-[a-z]+-\d+)\.(?:vpce\.|queue\.)?(?:amazonaws\.com(?:\.cn)?|api\.aws)$/;

/** A host of AWS that names a region takes no other, while EKS sets AWS_REGION to that of the cluster. */
export const regionOf = ({ hostname }: URL, given: string | undefined): string | undefined =>
  REGIONAL_HOST.exec(hostname)?.[1] ?? given;

/** The S3 client turns the global host into a regional one only for the regions that it knows, which the newer ones are not. */
export function hostOf({ hostname }: URL, region: string | undefined): string {
  if (hostname !== 's3.amazonaws.com' || !region) return hostname;
  return `s3.${region}.amazonaws.com${region.startsWith('cn-') ? '.cn' : ''}`;
}
