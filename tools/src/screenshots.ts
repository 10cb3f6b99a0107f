// Usage: screenshots.ts [FOLDER]
// Remakes the README's picture of the console, from the local cluster that `npm start` has left running.
// With a folder, it writes every view into that instead: on a desktop in light, and on a phone in dark.
import { join } from 'node:path';
import { launchBrowser, newPage, settled, sizes, startConsole, viewsOfDemo } from '@trimtab/testbed/console';
import { buildApps, root } from './workspace.ts';

const [folder] = process.argv.slice(2);
const looks = { desktop: 'light', ...(folder && { phone: 'dark' }) } as Record<keyof typeof sizes, 'light' | 'dark'>;
if (!buildApps()) process.exit(1);

const server = await startConsole({ KUBECONFIG: join(root, '.local/kubeconfig') });
const browser = await launchBrowser();
try {
  const page = await newPage(browser, { baseURL: server.address });
  await page.goto(server.link);
  for (const [size, colorScheme] of Object.entries(looks)) {
    await page.setViewportSize(sizes[size as keyof typeof sizes]);
    await page.emulateMedia({ colorScheme });
    for (const [name, { path, prepare }] of Object.entries(viewsOfDemo)) {
      if (!folder && name !== 'project') continue;
      await page.goto(path);
      await settled(page);
      await prepare?.(page);
      const file = folder ? join(folder, `${name}-${size}.png`) : join(root, 'docs/console.png');
      const fullPage = Boolean(folder) && (await page.getByRole('dialog').count()) === 0;
      await page.screenshot({ path: file, animations: 'disabled', fullPage });
    }
  }
} finally {
  await Promise.all([browser.close(), server.stop()]);
}
