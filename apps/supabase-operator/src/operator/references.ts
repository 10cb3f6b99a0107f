import {
  isOutcome,
  kinds,
  SecretReader,
  type Informer,
  type KubeObject,
  type Manager,
  type ObjectRef,
  type Run,
} from '@trimtab/reconcile-kit';
import { componentNames, type ComponentName, type Components } from '../api/components.ts';
import type { SupabaseInstance } from '../api/supabase-instance.ts';
import { isEnabled, type Layout } from '../stack/layout.ts';
import type { Contents } from '../stack/project.ts';

export interface Reference {
  kind: keyof Contents;
  name: string;
  key?: string;
}

export function decodeSecret({ data = {} }: { data?: Record<string, string> | undefined }): Record<string, string> {
  return Object.fromEntries(Object.entries(data).map(([key, value]) => [key, Buffer.from(value, 'base64').toString()]));
}

/** Studio reaches the database through postgres-meta. */
const withoutDatabaseConnection: ComponentName[] = ['gateway', 'imgproxy', 'studio'];

/** The user's own Secrets and ConfigMaps that a component needs. */
export function referencesOf(components: Components, component: ComponentName): Reference[] {
  if (!isEnabled(components, component)) return [];
  const { database, auth, storage, functions } = components;
  const variables = (components[component].env ?? []).map(({ valueFrom }) => valueFrom);
  const typedSecrets: Partial<Record<ComponentName, (Omit<Reference, 'kind'> | undefined)[]>> = {
    database: [database.external?.passwordSecretRef],
    auth: [auth.smtp?.passwordSecretRef, ...(auth.providers ?? []).map(({ clientSecretRef }) => clientSecretRef)],
    storage: [storage.s3?.accessKeyIdSecretRef, storage.s3?.secretAccessKeySecretRef],
  };
  const ca = withoutDatabaseConnection.includes(component) ? undefined : database.external?.caSecretRef;
  const secrets = [...(typedSecrets[component] ?? []), ca, ...variables.map((from) => from?.secretKeyRef)];
  const sources = component === 'functions' ? (functions.sources ?? []).map(({ configMapRef }) => configMapRef) : [];
  const configMaps = [...sources, ...variables.map((from) => from?.configMapKeyRef)];
  return [
    ...secrets.flatMap((ref): Reference[] => (ref ? [{ kind: 'Secret', ...ref }] : [])),
    ...configMaps.flatMap((ref): Reference[] => (ref ? [{ kind: 'ConfigMap', ...ref }] : [])),
  ];
}

export function isMissing(contents: Contents, { kind, name, key }: Reference): boolean {
  const content = contents[kind].get(name);
  return content === undefined || (key !== undefined && !Object.hasOwn(content, key));
}

function identityOnly<T extends KubeObject>({ apiVersion, kind, metadata }: T): T {
  const { name, namespace, uid, resourceVersion, creationTimestamp } = metadata;
  return { apiVersion, kind, metadata: { name, namespace, uid, resourceVersion, creationTimestamp } } as T;
}

type Reader = Pick<Run<KubeObject>, 'read' | 'client'>;
type Encoded = Partial<Record<'data' | 'binaryData', Record<string, string> | undefined>>;

/** Reads the user's Secrets and ConfigMaps. The next change of one wakes the instance that read it. */
export class ReferenceReader {
  readonly secrets: SecretReader;
  readonly #configMaps: Informer;

  constructor(manager: Manager) {
    this.secrets = new SecretReader(manager);
    this.#configMaps = manager.informer<KubeObject>(kinds.ConfigMap, { metadataOnly: true, trim: identityOnly });
  }

  /** The object's contents, if it exists. */
  async read(run: Reader, namespace: string, { kind, name }: Reference): Promise<Record<string, string> | undefined> {
    if (kind === 'Secret') {
      const secret = await this.secrets.get(run, namespace, name);
      return isOutcome(secret) ? undefined : secret.texts();
    }
    const map = await this.readEncoded(run, kind, { namespace, name });
    return map && { ...map.data, ...map.binaryData };
  }

  /** The object as the API server has it, for a copy that must keep bytes which are no text. */
  readEncoded(run: Reader, kind: Reference['kind'], ref: ObjectRef): Promise<Encoded | undefined> {
    run.read(kind === 'Secret' ? this.secrets.informer : this.#configMaps, ref);
    return run.client.find<KubeObject & Encoded>(kinds[kind], ref);
  }

  async readAll(run: Run<SupabaseInstance>, { names, components }: Layout): Promise<Contents> {
    const contents: Contents = { Secret: new Map(), ConfigMap: new Map() };
    const references = componentNames.flatMap((component) => referencesOf(components, component));
    const distinct = new Map(references.map((reference) => [`${reference.kind}/${reference.name}`, reference]));
    await Promise.all(
      distinct.values().map(async (reference) => {
        const content = await this.read(run, names.namespace, reference);
        if (content) contents[reference.kind].set(reference.name, content);
      }),
    );
    return contents;
  }
}
