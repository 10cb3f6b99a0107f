// The page's forms, with mistakes, refusals and other people's changes.
import { expect, it } from '@jest/globals';
import { eventually } from '@trimtab/testbed';
import { press, shows, sizes } from '@trimtab/testbed/console';
import { parse } from 'yaml';
import { project, record, zone } from './stage.ts';
import { stage, visit } from './visits.ts';

/** Waits until a field is marked, and its description has the text. */
const expectBeside = (page, label, text) =>
  eventually(async () => {
    const field = page
      .getByRole('main')
      .or(page.getByRole('dialog'))
      .getByLabel(label)
      .and(page.locator('[aria-invalid=true]'));
    const ids = (await field.getAttribute('aria-describedby')).match(/\S+/g);
    expect((await Promise.all(ids.map((id) => page.locator(`#${id}`).innerText()))).join()).toContain(text);
  });

it('can be filled by keyboard, shows its YAML, and keeps what was typed beside a refusal', async () => {
  const team = await stage.team();
  await stage.put(project(team.namespace, 'no'));
  const page = await visit(team, '/projects/new');
  await page.keyboard.type('My Shop');
  await expectBeside(page, 'Name', 'lower-case letters');
  await page.keyboard.press('Control+A');
  await page.keyboard.type('no');
  for (const text of ['', 'Large!', '2', '20']) {
    await page.keyboard.press('Tab');
    await page.keyboard.type(text);
  }
  await expectBeside(page, 'Volume size', 'a number and a unit');
  await page.keyboard.type('Gi\n');
  await expectBeside(page, 'Class', 'lower-case');
  await page.getByRole('combobox', { name: 'Class' }).fill('large');
  await page.getByLabel('Volume size').press('Enter');
  await expectBeside(page, 'Name', 'This name is taken');

  await page.getByRole('textbox', { name: 'Name' }).fill('yes');
  await press(page, 'Show YAML');
  const wanted = project(team.namespace, 'yes', {
    className: 'large',
    database: { replicas: 2, volume: { size: '20Gi' } },
  });
  expect(parse(await page.locator('pre').innerText(), { version: '1.1' })).toEqual(wanted);
  await press(page, 'Create the project');
  await page.getByRole('heading', { name: 'yes' }).waitFor();
  expect(await stage.read(wanted)).toMatchObject(wanted);
});

it("warns of Flux, keeps within the class's limits, and leaves another's change to another field alone", async () => {
  const team = await stage.team();
  const labels = {
    'kustomize.toolkit.fluxcd.io/name': 'apps',
    'kustomize.toolkit.fluxcd.io/namespace': 'flux-system',
  };
  const status = { limits: { databaseReplicas: 3 }, database: { volumeSize: '20Gi' } };
  const shop = await stage.put(project(team.namespace, 'shop', {}, { labels }), status);
  const page = await visit(team, `/projects/${team.namespace}/shop?tab=settings`);
  await press(page, 'Resize shop');
  await shows(page, 'Managed by Flux (Kustomization flux-system/apps)');
  await page.getByLabel('Volume size').fill('10Gi');
  await expectBeside(page, 'Volume size', 'cannot shrink from 20Gi');
  await page.getByLabel('Volume size').clear();
  await page.getByLabel('Database members').fill('4');
  await expectBeside(page, 'Database members', 'at most 3');
  await page.getByLabel('Database members').fill('3');
  await stage.patch(shop, { spec: { database: { volume: { size: '30Gi' } } } });
  await press(page, 'Resize');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await stage.read(shop)).spec).toEqual({ database: { replicas: 3, volume: { size: '30Gi' } } });
});

it('never overwrites a concurrent edit unasked', async () => {
  const team = await stage.team();
  await stage.put(zone(team.namespace));
  const www = await stage.put(record(team.namespace, 'ARecord', { name: 'www', ipv4Address: '192.0.2.1' }));
  const { spec, ...twin } = zone(team.namespace);
  await stage.put({
    ...twin,
    metadata: { ...twin.metadata, name: 'twin' },
    spec: { ...spec, zoneName: 'example.org' },
  });
  const page = await visit(team, `/dns/${team.namespace}/example.com`);
  await press(page, 'Edit A www.example.com');
  await shows(page, 'The same records are served in example.org');
  await page.getByRole('textbox', { name: 'Value' }).fill('192.0.2.2');
  await stage.patch(www, { spec: { ttl: 60 } });
  await press(page, 'Save the record');
  await shows(page, 'Someone else changed this meanwhile: spec.ttl is now 60');
  expect((await stage.read(www)).spec).toEqual({ name: 'www', ipv4Address: '192.0.2.1', ttl: 60 });

  await press(page, 'Keep what I typed, and edit their version');
  await press(page, 'Save the record');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await stage.read(www)).spec).toEqual({ name: 'www', ipv4Addresses: ['192.0.2.2'], ttl: 60 });
});

it("keeps what was typed when another's change takes its row off the page", async () => {
  const team = await stage.team();
  await stage.put(zone(team.namespace));
  const www = await stage.put(record(team.namespace, 'ARecord', { name: 'www', ipv4Address: '192.0.2.1' }));
  const page = await visit(team, `/dns/${team.namespace}/example.com?find=192.0.2.1`);
  await press(page, 'Edit A www.example.com');
  await page.getByRole('textbox', { name: 'Value' }).fill('192.0.2.2');
  await stage.patch(www, { spec: { ipv4Address: '192.0.2.3' } });
  await shows(page, '0 of 1');
  await stage.remove(www);
  await page.getByText('0 of 1').waitFor({ state: 'detached' });
  expect(await page.getByRole('textbox', { name: 'Value' }).inputValue()).toBe('192.0.2.2');
  await press(page, 'Cancel');
  await shows(page, 'The zone has only its SOA');
});

it("puts the API server's refusal of a record beside its field", async () => {
  const team = await stage.team();
  await stage.put(zone(team.namespace));
  const crd = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions/nsrecords.bindy.firestoned.io';
  const { versions } = (await stage.cluster.request('GET', crd)).spec;
  for (const { schema } of versions) schema.openAPIV3Schema.properties.spec.properties.nameserver.maxLength = 5;
  await stage.cluster.request('PATCH', crd, { spec: { versions } });
  const page = await visit(team, `/dns/${team.namespace}/example.com`);
  await press(page, 'Add a record');
  await page.getByRole('textbox', { name: 'Name' }).fill('child');
  await page.getByRole('combobox', { name: 'Type' }).fill('NS');
  await page.getByRole('textbox', { name: 'Value' }).fill('ns.example.net');
  await press(page, 'Save the record');
  await expectBeside(page, 'Value', 'Too long');
});

it('promotes a replica in place of a primary that has lost its data, with force if that is ticked', async () => {
  const team = await stage.team();
  const members = [
    { name: 'db-0', role: 'primary', state: 'DataLost' },
    { name: 'db-1', role: 'replica', state: 'Unknown' },
  ];
  const shop = await stage.put(project(team.namespace, 'shop'), { database: { members } });
  const page = await visit(team, `/projects/${team.namespace}/shop`);
  await press(page, 'Switch over to db-1');
  await page.getByRole('checkbox', { name: 'With force' }).check();
  await page.getByLabel('Type shop to confirm').fill('shop');
  await press(page.getByRole('dialog'), 'Switch over');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await stage.read(shop)).spec).toEqual({ database: { promote: { member: 1, force: true } } });
});

it('undoes a restore in place, to the very moment, and deletes a backup', async () => {
  const { namespace, token } = await stage.team();
  await stage.put(project(namespace, 'shop'), { database: { recoverableFrom: '2025-01-01T00:00:00Z' } });
  const about = (kind, name, spec = {}) => ({
    ...project(namespace, name, { projectRef: { name: 'shop' }, ...spec }),
    kind,
  });
  const undo = { time: '2025-07-01T10:00:05.123456Z' };
  await stage.put(about('SupabaseRestore', 'hasty', { backup: 'old' }), { phase: 'Completed', undo });
  await stage.put(about('SupabaseProjectBackup', 'old'), { phase: 'Completed' });
  const page = await visit({ token }, `/projects/${namespace}/shop?tab=backups`);
  await press(page, 'Undo hasty');
  await page.getByLabel('Type shop to confirm').fill('shop');
  await press(page, 'Restore in place');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  expect((await stage.list(namespace, 'supabaserestores')).map(({ spec }) => spec.time)).toContain(undo.time);

  await press(page, 'Delete old');
  await page.getByLabel('Type old to confirm').fill('old');
  await press(page.getByRole('dialog'), 'Delete');
  await shows(page, 'There is no backup yet');
  expect(await stage.list(namespace, 'supabaseprojectbackups')).toEqual([]);
});

it('asks for the name before it destroys data, and for a moment that is not ambiguous', async () => {
  const team = await stage.team();
  await stage.put(project(team.namespace, 'shop'), { database: { recoverableFrom: '2025-01-01T00:00:00Z' } });
  const page = await visit(team, `/projects/${team.namespace}/shop?tab=backups`, {
    timezoneId: 'Europe/Berlin',
    viewport: sizes.phone,
  });
  await press(page, 'Restore to a moment');
  for (const [moment, problem] of [
    ['2025-03-30T02:30', 'skipped this time'],
    ['2025-10-26T02:30', 'showed this time twice'],
    ['2024-12-31T12:00', 'does not go back this far'],
    ['2099-01-01T12:00', 'has not come yet'],
  ]) {
    await page.getByRole('textbox', { name: 'Moment' }).fill(moment);
    await expectBeside(page, 'Moment', problem);
  }
  await page.getByRole('textbox', { name: 'Moment' }).fill('2025-07-01T12:00:05');
  await page.getByRole('radio', { name: 'In place' }).check();
  await page.getByLabel('Type shop to confirm').fill('shpo');
  expect(await page.getByRole('button', { name: 'Restore in place' }).isDisabled()).toBe(true);
  await page.getByLabel('Type shop to confirm').fill('shop');
  await press(page, 'Restore in place');
  await page.getByRole('table', { name: 'Restores' }).waitFor();
  const items = await stage.list(team.namespace, 'supabaserestores');
  expect(items.map(({ spec }) => spec)).toEqual([{ projectRef: { name: 'shop' }, time: '2025-07-01T10:00:05.000Z' }]);
});
