import { dirname, join } from 'node:path';
import { makePrivateFolder, writePrivateFile, type ClusterAdmin } from '@trimtab/test-kit/servers';
import { describeArtifact, packFolder, type FluxArtifact } from './servers/artifact-server.ts';

const group = 'source.toolkit.fluxcd.io';
const anyObject = { type: 'object', 'x-kubernetes-preserve-unknown-fields': true };
const text = { type: 'string' };
const artifactSchema = {
  type: 'object',
  required: ['url', 'path', 'digest', 'revision', 'lastUpdateTime'],
  properties: {
    url: text,
    path: text,
    digest: text,
    revision: text,
    lastUpdateTime: { ...text, format: 'date-time' },
    size: { type: 'integer' },
    metadata: anyObject,
  },
};

/** As much of Flux's GitRepository as a consumer of its artifacts sees. No Flux controller runs here. */
export const gitRepositoryCrd = {
  apiVersion: 'apiextensions.k8s.io/v1',
  kind: 'CustomResourceDefinition',
  metadata: { name: `gitrepositories.${group}` },
  spec: {
    group,
    scope: 'Namespaced',
    names: { kind: 'GitRepository', plural: 'gitrepositories', singular: 'gitrepository', shortNames: ['gitrepo'] },
    versions: [
      {
        name: 'v1',
        served: true,
        storage: true,
        subresources: { status: {} },
        additionalPrinterColumns: [{ name: 'Revision', type: 'string', jsonPath: '.status.artifact.revision' }],
        schema: {
          openAPIV3Schema: {
            type: 'object',
            properties: {
              spec: { ...anyObject, required: ['url', 'interval'], properties: { url: text, interval: text } },
              status: { ...anyObject, properties: { artifact: artifactSchema } },
            },
          },
        },
      },
    ],
  },
};

/** Does what Flux does after a fetch: the GitRepository, made if it is missing, is Ready with this artifact. */
export async function publishGitRepository(
  admin: ClusterAdmin,
  { namespace, name }: { namespace: string; name: string },
  artifact: FluxArtifact,
): Promise<void> {
  const collection = `/apis/${group}/v1/namespaces/${namespace}/gitrepositories`;
  const spec = { url: `https://git.invalid/${name}`, interval: '1m' };
  const { metadata } = await admin
    .request<{ metadata: { generation: number } }>('GET', `${collection}/${name}`)
    .catch(() =>
      admin.request<{ metadata: { generation: number } }>('POST', collection, {
        apiVersion: `${group}/v1`,
        kind: 'GitRepository',
        metadata: { name },
        spec,
      }),
    );
  const observedGeneration = metadata.generation;
  const ready = {
    type: 'Ready',
    status: 'True',
    reason: 'Succeeded',
    message: `Serving ${artifact.revision}`,
    observedGeneration,
    lastTransitionTime: artifact.lastUpdateTime,
  };
  await admin.request('PATCH', `${collection}/${name}/status`, {
    status: { observedGeneration, artifact, conditions: [ready] },
  });
}

/** A folder whose files some server serves at `address`. */
export interface ArtifactShelf {
  folder: string;
  address: string;
}

/** Does what Flux does after a push: the folder, as it is now, becomes the GitRepository's artifact. */
export async function publishFolder(
  admin: ClusterAdmin,
  repository: { namespace: string; name: string },
  source: string,
  shelf: ArtifactShelf,
): Promise<void> {
  const archive = await packFolder(source);
  const artifact = describeArtifact(archive, shelf.address);
  const file = join(shelf.folder, artifact.path);
  makePrivateFolder(dirname(file));
  writePrivateFile(file, archive);
  await publishGitRepository(admin, repository, artifact);
}
