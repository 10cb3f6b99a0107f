// An S3 bucket, served by SeaweedFS.
import { nodeAddress } from '@trimtab/testbed';
import { get, node, patiently, scratch, secret, startBesideNode } from './cluster.ts';

const credentials = { AWS_ACCESS_KEY_ID: 'test', AWS_SECRET_ACCESS_KEY: 'only-for-this-test' };

/** As an instance's spec names it. */
export const bucket = {
  endpoint: `http://${nodeAddress}:8333`,
  bucket: 'backups',
  accessKeyIdSecretRef: { name: 'bucket', key: 'AWS_ACCESS_KEY_ID' },
  secretAccessKeySecretRef: { name: 'bucket', key: 'AWS_SECRET_ACCESS_KEY' },
};

export async function startBucket() {
  const server = ['-s3', `-dir=${scratch.path}`, `-ip=${nodeAddress}`];
  const master = ['-master.volumeSizeLimitMB=16', '-master.telemetry=false'];
  await startBesideNode(['weed', 'server', ...server, ...master], undefined, credentials);
  const env = {
    ...credentials,
    RCLONE_CONFIG: '/dev/null',
    RCLONE_S3_ENV_AUTH: 'true',
    RCLONE_S3_PROVIDER: 'Other',
    RCLONE_S3_ENDPOINT: bucket.endpoint,
  };
  await patiently(() => node.exec(['curl', '--silent', bucket.endpoint]));
  await patiently(() => node.exec(['rclone', 'mkdir', `:s3:${bucket.bucket}`, '--low-level-retries=1'], { env }));
}

export async function giveBucketAccess(namespace: string) {
  await patiently(() => get(`/api/v1/namespaces/${namespace}`));
  await node.apply(secret(namespace, 'bucket', credentials));
}
