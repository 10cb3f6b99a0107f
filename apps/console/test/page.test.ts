// The page in states that a healthy cluster does not have. apps/cli/test/console does its jobs on a real one.
import { describe, expect, it } from '@jest/globals';
import { eventually } from '@trimtab/testbed';
import { press, shows, violationsOn } from '@trimtab/testbed/console';
import { conditions, project, record, zone } from './stage.ts';
import { stage, visit, whileServerIsAway } from './visits.ts';

describe('the overview', () => {
  it('puts what fails first, with its cause as text and the next step, and follows it', async () => {
    const team = await stage.team();
    const cause = '<img src=x onerror="throw 1"> cannot be pulled';
    await stage.put(
      project(team.namespace, 'coming'),
      conditions('False', 'PodsNotReady', 'Starting', ['Reconciling']),
    );
    await stage.put(project(team.namespace, 'fine'), conditions('True'));
    await stage.put(project(team.namespace, 'paused'), conditions('False', 'Paused'));
    const broken = await stage.put(
      project(team.namespace, 'wrecked'),
      conditions('False', 'ImagePullFailed', cause, ['Stalled']),
    );

    const page = await visit(team, '/');
    const problems = page.getByRole('region', { name: 'Not ready' });
    expect(await problems.getByRole('link').allInnerTexts()).toEqual([
      `${team.namespace}/wrecked`,
      `${team.namespace}/coming`,
    ]);
    expect(await problems.innerText()).toMatch(/<img src=x.*\n+Next step: Ask an administrator to check the image/);
    expect(await page.getByRole('group', { name: 'Projects' }).innerText()).toMatch(/4\s+2 not ready/);
    expect(await page.getByRole('navigation').getByRole('link').allInnerTexts()).toEqual([
      'Overview',
      'Projects',
      'DNS',
      'Secrets',
    ]);
    expect(await violationsOn(page)).toEqual([]);

    await stage.setStatus(broken, conditions('True'));
    await shows(page, '1 not ready');
    expect(await problems.innerText()).not.toContain('wrecked');
  });

  it('says when the cluster is away, keeps what it had, and catches up', async () => {
    const team = await stage.team();
    await stage.put(project(team.namespace, 'before'));
    const page = await visit(team, '/projects');
    await stage.cluster.stopApiServer();
    try {
      await shows(page, 'The connection is lost');
      expect(await page.getByRole('table').innerText()).toContain('before');
      expect(await violationsOn(page)).toEqual([]);
    } finally {
      await stage.cluster.startApiServer();
    }
    await eventually(() => stage.put(project(team.namespace, 'after')));
    await shows(page, 'after');
    await page.getByText('The connection is lost').waitFor({ state: 'detached' });
  });

  it('says when its own server is away, and asks for a login once that is back', async () => {
    const page = await visit(await stage.team(), '/projects');
    await whileServerIsAway(() => shows(page, "The console's server cannot be reached"));
    await page.getByRole('heading', { name: 'Sign in' }).waitFor();
    expect(new URL(page.url()).pathname).toBe('/projects');
  });
});

describe('a user with few rights', () => {
  it('finds an action disabled, with the reason, and is told what they may not see', async () => {
    const team = await stage.team(['get', 'list', 'watch']);
    await stage.put(project(team.namespace, 'shop'), {
      ...conditions('True', 'Done', '', ['StudioReady']),
      studioUrl: 'javascript:throw 1',
    });
    const page = await visit(team, `/projects/${team.namespace}/shop`);
    await shows(page, 'javascript:throw 1');
    expect(await page.locator('a[href^=javascript]').count()).toBe(0);

    await page.getByRole('tab', { name: 'Settings' }).click();
    const button = page.getByRole('button', { name: 'Delete shop', disabled: true });
    await button.and(page.locator('[data-disabled]')).hover();
    expect(await page.getByRole('tooltip').innerText()).toBe(
      `${team.user} may not delete supabaseprojects in the namespace ${team.namespace}.`,
    );
    await button.press('Enter');
    await page.evaluate(
      'new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(resolve, 300))))',
    );
    expect(await page.getByRole('dialog').count()).toBe(0);

    await page.goto('/projects?namespace=default');
    await shows(page, 'You may not see projects');
    await page.goto(`/projects/${team.namespace}/none`);
    await shows(page, `There is no SupabaseProject ${team.namespace}/none`);
  });

  it('can do a job in the one way that their Role allows', async () => {
    const { namespace, token } = await stage.team(['get', 'list', 'watch']);
    const role = `/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/roles/dev`;
    const { rules } = await stage.cluster.request('GET', role);
    const creating = { apiGroups: ['*'], resources: ['supabaseprojects', 'txtrecords'], verbs: ['create'] };
    await stage.cluster.request('PATCH', role, { rules: [...rules, creating] });
    await stage.put(project(namespace, 'shop'), { database: { recoverableFrom: '2025-01-01T00:00:00Z' } });
    await stage.put(zone(namespace));

    const page = await visit({ token }, `/projects/${namespace}/shop?tab=backups`, { timezoneId: 'UTC' });
    await press(page, 'Restore to a moment');
    await shows(page, 'may not create supabaserestores');
    await shows(page, 'The copy sends no mail');
    await page.getByRole('textbox', { name: 'Moment' }).fill('2025-07-01T12:00:05');
    await press(page, 'Create the copy');
    await page.getByRole('heading', { name: 'shop-copy' }).waitFor();
    expect((await stage.read(project(namespace, 'shop-copy'))).spec).toEqual({
      cloneFrom: expect.objectContaining({ project: 'shop', time: '2025-07-01T12:00:05.000Z' }),
    });

    await page.goto(`/dns/${namespace}/example.com`);
    await press(page, 'Add a record');
    await page.getByRole('textbox', { name: 'Name' }).fill('note');
    await page.getByRole('combobox', { name: 'Type' }).fill('TXT');
    await page.getByRole('textbox', { name: 'Value' }).fill('hello');
    await press(page, 'Save the record');
    await shows(page.getByRole('row', { name: /^note/ }), 'hello');
  });

  it('is asked for a namespace that cannot be guessed, once', async () => {
    const { token, namespace: home } = await stage.team(['get']);
    const { namespace } = await stage.team(['*'], { kind: 'ServiceAccount', namespace: home, name: 'dev' });
    await stage.put(project(namespace, 'found'));
    const page = await visit({ token }, '/projects');
    await page.getByRole('combobox', { name: 'Your namespace' }).fill(` ${namespace} `);
    await page.keyboard.press('Enter');
    await shows(page, 'found');
    await page.goto('/projects');
    expect(await page.getByRole('table').innerText()).toContain('found');
  });
});

describe('a table', () => {
  it('keeps its search and its page over a reload, and says where each record comes from', async () => {
    const { namespace, token } = await stage.team();
    await stage.put(zone(namespace));
    const { metadata } = await stage.read(zone(namespace));
    const ownerReferences = [
      { apiVersion: 'bindy.firestoned.io/v1beta1', kind: 'DNSZone', name: metadata.name, uid: metadata.uid },
    ];
    const generated = {
      labels: {},
      ownerReferences,
      annotations: { 'bindy.firestoned.io/endpoint-of': 'Ingress/web/shop' },
    };
    await Promise.all([
      ...Array.from({ length: 60 }, (_, index) =>
        stage.put(record(namespace, 'TXTRecord', { name: `t${index + 10}`, text: ['<b>10</b>'] })),
      ),
      stage.put(record(namespace, 'ARecord', { name: 'shop', ipv4Addresses: ['192.0.2.1'] }, generated)),
      stage.put(record(namespace, 'ARecord', { name: 'stray', ipv4Addresses: ['192.0.2.1'] }, { labels: {} })),
    ]);
    const page = await visit({ token }, `/dns/${namespace}/example.com`);
    expect(await page.getByRole('row', { name: /^shop/ }).innerText()).toContain('Ingress web/shop');
    expect(await page.getByRole('button', { name: 'Edit A shop.example.com' }).isDisabled()).toBe(true);

    await page.getByRole('searchbox').pressSequentially('txt 10');
    await shows(page, '60 of 61');
    await press(page, '2');
    await page.reload();
    await shows(page, '60 of 61');
    expect(await page.getByRole('searchbox').inputValue()).toBe('txt 10');
    expect(await page.getByRole('cell', { name: '<b>10</b>' }).count()).toBe(10);
  });

  it("shows a config's failures by file and line", async () => {
    const team = await stage.team();
    const spec = { sourceRef: { name: 'repo' }, secrets: { environment: 'prod' }, provider: { kubernetes: {} } };
    const metadata = { namespace: team.namespace, name: 'shop' };
    await stage.put(
      { apiVersion: 'secret-management.octopilot.io/v1beta1', kind: 'SecretManagerConfig', metadata, spec },
      {
        sync: { secrets: { good: { exists: true }, moved: { exists: true }, bad: { exists: false } } },
        drifted: ['moved'],
        failures: [
          { name: 'bad', file: 'prod/app.env', line: 7, message: 'is too long' },
          { name: 'moved', message: 'differs' },
        ],
      },
    );
    const page = await visit(team, `/secrets/${team.namespace}/shop`);
    expect(await page.getByRole('table', { name: 'Failures' }).innerText()).toMatch(
      /prod\/app.env:7\s+bad\s+is too long/,
    );
    expect(await page.getByRole('table', { name: 'Keys' }).innerText()).toMatch(
      /bad\s+Failed\s+moved\s+Drifted\s+good\s+In sync/,
    );
  });
});
