// A team on the local cluster: a user with only `edit` in its namespace, and a Git repository.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from '@jest/globals';
import { publishFolder, type LocalNode } from '@trimtab/local-cluster';
import { codeBlocks, eventually, tempFolder } from '@trimtab/testbed';
import { parse } from 'yaml';

export const soon = (attempt) => eventually(attempt, { intervalMs: 1000, timeoutMs: 300_000 });
const page = 'docs/supabase/projects.md';

const firstMigration = `create table orders (item text not null);
  create schema net; create table net.http_request_queue (url text);
  create function notify_warehouse() returns trigger language plpgsql as $$
  begin insert into net.http_request_queue values ('https://warehouse.test'); return new; end $$;
  create trigger ordered after insert on orders for each row execute function notify_warehouse();`;

export function teamOn(node: LocalNode, name: string) {
  const namespace = `team-${name}`;
  const files = tempFolder(namespace);
  const config = parse(readFileSync(node.kubeconfig, 'utf8'));
  config.users[0].user.as = name;
  config.contexts[0].context.namespace = namespace;
  files.write({
    kubeconfig: JSON.stringify(config),
    'repo/supabase/migrations/20270101000000_orders.sql': firstMigration,
    'repo/supabase/seed.sql': `insert into orders values ('for ${name}');`,
  });
  const env = { KUBECONFIG: join(files.path, 'kubeconfig') };
  const shell = (script: string, input = '') => node.exec(['bash', '-euo', 'pipefail', '-c', script], { env, input });
  const get = async (what: string) => JSON.parse(await shell(`kubectl get ${what} -o json`));
  const variables = async (project = 'shop') =>
    Object.fromEntries(
      Object.entries((await get(`secret ${project}-supabase`)).data).map(([key, value]) => [key, atob(value)]),
    );

  return {
    name,
    namespace,
    files,
    shell,
    get,
    variables,
    async join() {
      await node.kubectl(['create', 'namespace', namespace]);
      await node.kubectl(['create', 'rolebinding', 'team', '-n', namespace, '--clusterrole=edit', `--user=${name}`]);
    },
    /** Plays Flux after a push. */
    async push(changed = {}, repository = 'repo') {
      files.write(changed);
      await publishFolder(node, { namespace, name: repository }, join(files.path, 'repo'), node.artifacts);
    },
    /** Runs the commands under a heading of the developer's page, or applies its manifests. */
    async follow(heading: string, language = 'sh') {
      const texts = codeBlocks(page, language).flatMap((block) => (block.heading === heading ? block.text : []));
      expect(texts).not.toEqual([]);
      return language === 'sh' ? shell(texts.join('')) : shell('kubectl apply -f -', texts.join('---\n'));
    },
    apply: (kind: string, metadata: object, spec: object) =>
      shell(
        'kubectl apply -f -',
        JSON.stringify({ apiVersion: 'supacontrol.qubitquilt.com/v1alpha1', kind, metadata, spec }),
      ),
    patch: (spec: object, project = 'shop') =>
      shell(`kubectl patch sbp ${project} --type merge --patch "$(cat)"`, JSON.stringify({ spec })),
    until: (what: string, reason: string) =>
      soon(async () => {
        const { metadata, status } = await get(what);
        const ready = status.conditions.find(({ type }) => type === 'Ready');
        expect(ready).toMatchObject({ reason, observedGeneration: metadata.generation, message: ready.message });
        return { ...status, message: ready.message };
      }),
    sql: async (text: string, project = 'shop', role = 'postgres') =>
      node.exec(
        [
          'psql',
          (await variables(project)).DATABASE_URL.replace('//postgres:', `//${role}:`),
          '-XqAt',
          '-vON_ERROR_STOP=1',
        ],
        {
          input: text,
          env: { PGCONNECT_TIMEOUT: '10' },
        },
      ),
  };
}
