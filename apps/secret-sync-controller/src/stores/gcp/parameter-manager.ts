import { createHash } from 'node:crypto';
import { ParameterManagerClient, type protos } from '@google-cloud/parametermanager';
import { allPages, sdkCall } from '../sdk-calls.ts';
import { oneByOne, ownerTag, type Connection, type Store, type StoreContext, type Stored } from '../store.ts';
import { gcpError, labelsOf, lastSegment, once, payloadOf, unless, type GcpProject } from './project.ts';

type Version = protos.google.cloud.parametermanager.v1.IParameterVersion;

interface Parameter extends Stored {
  readonly labels: Record<string, string>;
  readonly versions: readonly Version[];
}

export function connectParameterManager({ projectId, options, afterLogin }: GcpProject): Connection {
  const client = new ParameterManagerClient(options);
  return { account: projectId, open: (context) => parameterManager(client, projectId, afterLogin(context)) };
}

function byAge({ createTime: left }: Version, { createTime: right }: Version): number {
  return Number(left?.seconds) - Number(right?.seconds) || (left?.nanos ?? 0) - (right?.nanos ?? 0);
}

/** A parameter has only labels, which are too narrow for the owner's name. The mark is a digest of it. */
function parameterManager(
  client: ParameterManagerClient,
  projectId: string,
  { marks, call: limited }: StoreContext,
): Store<Parameter> {
  const call = sdkCall(limited, gcpError);
  const location = `projects/${projectId}/locations/global`;
  const pathOf = (name: string): string => `${location}/parameters/${name}`;
  const mark = createHash('sha256').update(marks.owner).digest('hex').slice(0, 32);
  const ourLabels = { ...labelsOf(marks), [ownerTag]: mark };

  async function readVersions(name: string): Promise<Omit<Parameter, 'labels'>> {
    const versions = await allPages(async (pageToken) => {
      const [items, next] = await call('read', () =>
        client.listParameterVersions({ parent: pathOf(name), pageToken }, once),
      );
      return { items, next: next?.pageToken };
    });
    const latest = versions.sort(byAge).at(-1);
    if (latest === undefined || latest.disabled) return { versions };
    const [{ payload }] = await call('read', () => client.getParameterVersion({ name: latest.name }, once));
    return { versions, ...payloadOf(payload?.data) };
  }

  async function update(name: string, value: string): Promise<void> {
    const parameterVersion = { payload: { data: Buffer.from(value) } };
    await call('write', () =>
      client.createParameterVersion(
        { parent: pathOf(name), parameterVersionId: `v${Date.now()}`, parameterVersion },
        once,
      ),
    );
  }

  return {
    update,
    async read(name) {
      const [parameter] =
        (await call('read', () => client.getParameter({ name: pathOf(name) }, once).catch(unless('notFound')))) ?? [];
      if (parameter === undefined) return undefined;
      const labels = parameter.labels ?? {};
      return {
        labels,
        owner: labels[ownerTag] === mark ? marks.owner : labels[ownerTag],
        ...(await readVersions(name)),
      };
    },
    readValues: oneByOne(async (name) => (await readVersions(name)).value),
    async create(parameterId, value) {
      await call('write', () =>
        client.createParameter({ parent: location, parameterId, parameter: { labels: ourLabels } }, once),
      );
      await update(parameterId, value);
    },
    async mark(name, { labels }) {
      const parameter = { name: pathOf(name), labels: { ...labels, ...ourLabels } };
      await call('write', () => client.updateParameter({ parameter, updateMask: { paths: ['labels'] } }, once));
    },
    async remove(name, { versions }) {
      for (const version of versions)
        await call('write', () => client.deleteParameterVersion({ name: version.name }, once));
      await call('write', () => client.deleteParameter({ name: pathOf(name) }, once));
    },
    async listOwned() {
      const parameters = await allPages(async (pageToken) => {
        const [items, next] = await call('read', () => client.listParameters({ parent: location, pageToken }, once));
        return { items, next: next?.pageToken };
      });
      return parameters.filter(({ labels }) => labels?.[ownerTag] === mark).map(({ name }) => lastSegment(name));
    },
  };
}
