import type { Page } from 'playwright-core';

interface View {
  path: string;
  /** What to do there first, such as opening a dialog. */
  prepare?: (page: Page) => Promise<void>;
}

const project = '/projects/team-shop/notes';
const zone = '/dns/dns-system/supabase-test';
const config = '/secrets/team-shop/storefront';

/** Presses a button, and waits for the text that it brings. */
const press =
  (name: string, text: string) =>
  async (page: Page): Promise<void> => {
    await page.getByRole('button', { name }).first().click();
    await page.getByText(text).first().waitFor();
  };

async function previewZoneFile(page: Page): Promise<void> {
  const lines = ['example.com. 300 SOA ns1.example.net. hostmaster 1 3600 600 604800 300', '@ NS ns1.example.net.'];
  await page
    .getByLabel('Or paste it')
    .fill([...lines, '@ ALIAS lb.example.net.', '@ MX 10 mail', 'mail A 192.0.2.25'].join('\n'));
  await press('Preview', 'Not carried over')(page);
}

/** Every view of the console, by a name, on the local cluster with its demo. The last needs a signal. */
export const viewsOfDemo: Record<string, View> = {
  overview: { path: '/' },
  projects: { path: '/projects' },
  'new-project': { path: '/projects/new', prepare: press('Show YAML', 'kind: SupabaseProject') },
  project: { path: project },
  instance: { path: '/instances/shop' },
  connect: { path: `${project}?tab=connect`, prepare: press('Reveal the keys', 'SUPABASE_SECRET_KEY') },
  backups: { path: `${project}?tab=backups` },
  restore: { path: `${project}?tab=backups`, prepare: press('Restore to a moment', 'Time zone') },
  migrations: { path: `${project}?tab=migrations` },
  previews: { path: `${project}?tab=previews` },
  logs: { path: `${project}?tab=logs` },
  events: { path: `${project}?tab=events` },
  settings: { path: `${project}?tab=settings` },
  resize: { path: `${project}?tab=settings`, prepare: press('Resize', 'CPU request') },
  delete: { path: `${project}?tab=settings`, prepare: press('Delete', 'Type notes to confirm') },
  zones: { path: '/dns' },
  records: { path: zone },
  'edit-record': { path: zone, prepare: press('Edit A www', 'The servers will answer with') },
  delegation: { path: `${zone}?tab=delegation` },
  import: { path: '/dns/import', prepare: previewZoneFile },
  configs: { path: '/secrets' },
  config: { path: config },
  missing: { path: '/projects/team-shop/none' },
  signals: { path: '/signals' },
  signal: {
    path: '/signals',
    async prepare(page) {
      await page.getByRole('table').getByRole('link').first().click();
      await page.getByRole('table', { name: 'Audit trail' }).waitFor();
    },
  },
};
