import { expect, test } from '@jest/globals';
import { findCondition, kinds, qualifiedPlural, timestamp, toCrd } from '@trimtab/reconcile-kit';
import { eventually, installCrds } from '@trimtab/testbed';
import { SupabaseArchive } from '../src/api/supabase-archive.ts';
import { folderName } from '../src/archive/folders.ts';
import { entriesOf, serverSettings } from '../src/archive/server-secret.ts';
import { emptyAnnotation, retainedAnnotation } from '../src/backups/release-store.ts';
import { settingsSchema } from '../src/settings.ts';
import { useOperators } from './support/operators.ts';

const { fleet, start, stopAll } = useOperators({});
const namespace = 'default';
const dayMs = 86_400_000;

/** What an instance leaves that was deleted with no last backup. Its claim is never bound, so there is nothing to erase. */
async function leftBehind(name: string, { retentionDays = 1, began = new Date() } = {}) {
  const uid = `abcdef01-${name}`;
  const store = { namespace, claim: name, path: `archives/${name}/${folderName(began, uid, 1, true)}` };
  const settings = await serverSettings(
    settingsSchema.parse({}),
    { root: store.path, readOnly: false, bucket: undefined },
    undefined,
  );
  const secret = { namespace, name: `archive-${uid}-1` };
  await fleet.client.create(kinds.Secret, {
    metadata: secret,
    stringData: entriesOf({ settings, passphrase: 'a', project: 'b' }),
  });
  await fleet.client.create(kinds.PersistentVolumeClaim, {
    metadata: { namespace, name, annotations: { [emptyAnnotation]: 'true' } },
    spec: { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Gi' } } },
  });
  const policy = { retentionDays, intervalHours: 24, fullEveryDays: 7 };
  const place = { instanceRef: { name, uid }, number: 1, projectName: name, projectNamespace: name };
  await fleet.client.create(SupabaseArchive, {
    metadata: { name },
    spec: { ...place, store, mode: 'Archiving', policy },
  });
  await fleet.client.patch(SupabaseArchive, { name }, { status: { windows: [{ from: timestamp(began) }] } }, 'status');
  return secret;
}

const says = (name: string, text: string) =>
  eventually(async () =>
    expect(findCondition(await fleet.client.get(SupabaseArchive, { name }), 'Ready')?.message).toContain(text),
  );

test("a deleted instance's archive forgets its passphrase, and expires with its volume, unless it was put back by hand", async () => {
  const secret = await leftBehind('brief');
  await leftBehind('lasting', { retentionDays: 30 });
  await leftBehind('restored', { began: new Date(Date.now() - 9 * dayMs) });
  const operator = await start();
  await Promise.all([says('brief', 'kept until'), says('lasting', 'kept until'), says('restored', 'only a person')]);
  expect(Object.keys((await fleet.client.get(kinds.Secret, secret)).data!)).toEqual(['server.json']);

  operator.clock.skip(2 * dayMs);
  await fleet.gone(SupabaseArchive, 'brief');
  await fleet.gone(kinds.PersistentVolumeClaim, 'brief', namespace);
  await fleet.gone(kinds.Secret, secret.name, namespace);
  await operator.idle();
  expect((await fleet.client.list(SupabaseArchive)).map(({ metadata }) => metadata.name)).toEqual([
    'lasting',
    'restored',
  ]);
});

test('removing the CRD keeps the volume', async () => {
  await leftBehind('uninstalled');
  await start();
  await says('uninstalled', 'kept until');
  await fleet.client.delete(kinds.CustomResourceDefinition, { name: qualifiedPlural(SupabaseArchive) });
  await fleet.gone(kinds.CustomResourceDefinition, qualifiedPlural(SupabaseArchive));
  await stopAll();
  await installCrds(fleet.plane, [toCrd(SupabaseArchive)]);

  const { metadata } = await fleet.client.get(kinds.PersistentVolumeClaim, { namespace, name: 'uninstalled' });
  expect([metadata.deletionTimestamp, metadata.annotations![retainedAnnotation]]).toEqual([undefined, 'true']);
});
