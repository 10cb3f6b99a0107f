// Chromium does each of the console's jobs on the local cluster, and the database, DNS and Vault show the outcome.
import { once } from 'node:events';
import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { isFullRun, pick } from '@trimtab/testbed';
import { launchBrowser, settled, sizes, violationsOn, viewsOfDemo, press, shows } from '@trimtab/testbed/console';
import { soon } from '../team.ts';
import { administrator, consoleChart, developer } from './people.ts';
import { projectJobs, submit } from './project-jobs.ts';

const slow = 1_500_000;
const allowZones = 'bindy.firestoned.io/allow-zone-namespaces';

const signal = (namespace, name, severity) => ({
  apiVersion: 'kubernaut.ai/v1alpha1',
  kind: 'SignalProcessing',
  metadata: { namespace, name: name.toLowerCase() },
  spec: {
    remediationRequestRef: { name: `${namespace}-${severity}` },
    signal: {
      ...{ name, severity, type: 'alert', fingerprint: '0'.repeat(64), receivedTime: new Date().toISOString() },
      ...{ targetType: 'kubernetes', targetResource: { kind: 'Namespace', name: namespace } },
    },
  },
});

/** Registers the tests. `start` gives the node, with the demo running, and the link that was printed. */
// eslint-disable-next-line jest/no-export -- The tests share the cluster of the file that calls this.
export function useConsole(start, trimtab) {
  const finished = new AbortController();
  let node, browser;
  let people: Awaited<ReturnType<typeof administrator>>[] = [];
  const both = (work) => Promise.all(people.map(work));
  const annotateServer = (annotation) =>
    node.kubectl(['annotate', '--overwrite', '-n', 'dns-system', 'bind9instance/primary-dns-0', annotation]);

  beforeAll(async () => {
    const { link, ...started } = await start();
    [node, browser] = [started.node, await launchBrowser()];
    people = await Promise.all([administrator(node, browser, link), developer(node, browser, finished.signal)]);
    await annotateServer(`${allowZones}=*`);
  }, slow);
  afterAll(async () => {
    await browser?.close();
    finished.abort();
    await both(async ({ namespace }) => {
      await node.kubectl(['delete', 'namespace', namespace]);
      await node.kubectl(['delete', 'supabasebackups', '-l', `supacontrol.io/project-namespace=${namespace}`]);
    });
    await annotateServer(`${allowZones}-`);
    await node.kubectl(['delete', '--filename=-'], await consoleChart(node));
  }, slow);

  it('is served by `trimtab console`, which prints one line', async () => {
    const serving = trimtab.run('console');
    const link = String((await once(serving.stdout, 'data'))[0]).trim();
    const answer = await fetch(link, { redirect: 'manual' }).finally(() => serving.kill('SIGINT'));
    expect(answer.headers.get('set-cookie')).toMatch(/^trimtab-session-/);
    expect((await serving).stdout).toBe(link);
  });

  it(
    'imports a zone, and adds, edits and deletes a record',
    () =>
      both(async ({ page, namespace }) => {
        const domain = `${namespace}.test`;
        const dig = (name, type) =>
          node.exec(['dig', '+short', '@primary-dns-0.dns-system.svc', `${name}.${domain}`, type]);
        const answers = (name, type, wanted) => soon(async () => expect(await dig(name, type)).toBe(wanted));
        async function importFile(...records) {
          const lines = [
            '$TTL 60',
            '@ SOA ns1.example.net. hostmaster 1 3600 600 604800 5',
            '@ NS ns1.example.net.',
            ...records,
          ];
          await page.goto(`/dns?namespace=${namespace}`);
          await press(page, 'Import a zone file');
          await page
            .locator('[type=file]')
            .setInputFiles({ name: `${domain}.zone`, mimeType: 'text/plain', buffer: Buffer.from(lines.join('\r\n')) });
          await press(page, 'Preview');
        }

        await importFile('www A 192.0.2.1', '@ ALIAS lb.example.net.');
        await shows(page, 'an alias is resolved by the provider');
        await page.getByRole('combobox', { name: 'Served by' }).fill('dns-system/primary-dns-0');
        await page.keyboard.press('Escape');
        await press(page, 'Import');
        await answers('www', 'A', '192.0.2.1');

        await press(page, 'Add a record');
        await page.getByRole('textbox', { name: 'Name' }).fill('www');
        await page.getByRole('combobox', { name: 'Type' }).fill('CNAME');
        await page.getByRole('textbox', { name: 'Value' }).fill('app.example.net');
        await shows(page, 'a CNAME must be alone at its name');
        await page.getByRole('textbox', { name: 'Name' }).fill('app');
        await submit(page, 'Save the record');
        await answers('app', 'CNAME', 'app.example.net.');

        await press(page, `Edit A www.${domain}`);
        await page.getByRole('textbox', { name: 'Value' }).fill('192.0.2.2');
        await submit(page, 'Save the record');
        await answers('www', 'A', '192.0.2.2');

        await press(page, `Delete CNAME app.${domain}`);
        await page.getByLabel('to confirm').fill(`app.${domain}`);
        await submit(page, 'Delete');
        await answers('app', 'CNAME', '');

        await importFile('www A 192.0.2.2', 'more TXT "added later"');
        await shows(page, 'It gets the records that it lacks');
        await shows(page, '1 of 1');
        await press(page, 'Import');
        await answers('more', 'TXT', '"added later"');
      }),
    slow,
  );

  it('gives the DS record of the key that the zone is served with', async () => {
    const { page } = people[0];
    await page.goto('/dns/dns-system/supabase-test?tab=delegation');
    const shown = await page.getByRole('group', { name: 'DS record 1' }).locator('pre').innerText();
    const served = await node.exec(['dig', '+short', '+nosplit', 'supabase.test', 'CDS']);
    expect(shown.toUpperCase()).toContain(`DS ${served}`);
  });

  it('lists signals by priority, each with its context and its trail', () =>
    both(async ({ page, namespace }) => {
      await node.kubectl(['label', 'namespace', namespace, 'kubernaut.ai/environment=production']);
      await node.apply(signal(namespace, 'Chatter', 'info'), signal(namespace, 'Outage', 'critical'));
      await page.goto(`/signals?namespace=${namespace}`);
      await soon(async () =>
        expect(await page.getByRole('table').innerText()).toMatch(/P0\s+Outage[^]*P[1-3]\s+Chatter/),
      );
      await page.getByRole('link', { name: 'Overview' }).click();
      await page.getByRole('table', { name: 'Urgent signals' }).getByRole('link', { name: 'Outage' }).click();
      await shows(page.getByRole('table', { name: 'Audit trail' }), 'Entered the phase Completed');
      expect(await page.getByRole('region', { name: 'Context' }).innerText()).toMatch(/Criticality\s+High|Critical/);
    }));

  it(
    'has no view with a serious fault of accessibility, on a desktop in light or on a phone in dark',
    async () => {
      const { page } = people[0];
      const looks = [
        [sizes.phone, 'dark'],
        [sizes.desktop, 'light'],
      ] as const;
      const found = {};
      for (const [name, { path, prepare }] of Object.entries(viewsOfDemo)) {
        await page.goto(path);
        await settled(page);
        await prepare?.(page);
        for (const [size, colorScheme] of isFullRun ? looks : [pick(name, looks)]) {
          await Promise.all([page.setViewportSize(size), page.emulateMedia({ colorScheme })]);
          await page.locator(`html[data-mantine-color-scheme=${colorScheme}]`).waitFor();
          const violations = await violationsOn(page);
          if (violations.length > 0) found[`${name}, ${colorScheme}`] = violations;
        }
      }
      await page.setViewportSize(sizes.desktop);
      expect(found).toEqual({});

      await page.goto('/projects/team-shop/notes?tab=migrations');
      await shows(page.getByRole('region', { name: 'Migrations' }), 'Applied');
    },
    slow,
  );

  // Under `--full` both do every job. Otherwise the seed picks one of them, and one job that starts or stops a database.
  it(
    'takes a project from its creation to its deletion',
    async () => {
      const vault = (...args) => trimtab.exec('vault', 'kv', ...args);
      const runs = (isFullRun ? people : [pick('person', people)]).map(async (person) => {
        const { always, costly, deletes } = projectJobs(person, node, vault);
        const chosen = isFullRun ? Object.entries(costly) : [pick('job', Object.entries(costly))];
        for (const [name, job] of [...Object.entries(always), ...chosen, ['deletes it', deletes]])
          await job().catch((cause) => Promise.reject(new Error(`${person.namespace} ${name}: ${cause.stack}`)));
      });
      await Promise.all(runs);
      expect(people.flatMap(({ page }) => page.faults)).toEqual([]);
    },
    slow,
  );
}
