import { AxeBuilder } from '@axe-core/playwright';
import { findProgram } from '@trimtab/local-cluster';
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core';

export const sizes = { desktop: { width: 1280, height: 800 }, phone: { width: 375, height: 740 } };

/** The system's Chromium, which can resolve no name but loopback's, so a page that needs the internet fails here. */
export function launchBrowser(): Promise<Browser> {
  const executablePath = findProgram('chromium');
  if (!executablePath) throw new Error('The tests of the console need chromium on the PATH.');
  const args = [
    ...['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'],
    ...[
      '--disable-gpu',
      '--no-proxy-server',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost',
    ],
  ];
  return chromium.launch({ executablePath, args });
}

/** A page with cookies of its own. `faults` collects what its scripts throw, and what its content policy blocks. */
export async function newPage(
  browser: Browser,
  options: BrowserContextOptions = {},
): Promise<Page & { faults: string[] }> {
  const context = await browser.newContext({
    viewport: sizes.desktop,
    locale: 'en-GB',
    reducedMotion: 'reduce',
    ...options,
  });
  // Generous, as the tests wait for an end state on a machine that may be busy.
  context.setDefaultTimeout(Number(process.env.TRIMTAB_PAGE_TIMEOUT_MS ?? 300_000));
  const [page, faults] = [await context.newPage(), [] as string[]];
  page.on('pageerror', ({ message }) => faults.push(message));
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()));
  return Object.assign(page, { faults });
}

/** Waits until the view has its heading, and nothing in it is loading. */
export async function settled(page: Page): Promise<void> {
  await page.locator('main:has(h1):not(:has([aria-busy=true]))').waitFor();
}

/** axe's serious and critical findings, and a page that is wider than its window. */
export async function violationsOn(page: Page): Promise<string[]> {
  // The legacy mode opens no second page, and differs only for frames, of which there are none.
  const { violations } = await new AxeBuilder({ page }).setLegacyMode().analyze();
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  const excess = await page.evaluate<number>('document.documentElement.scrollWidth - innerWidth');
  return [
    ...serious.flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary = '' }) => `${id}: ${html} ${failureSummary}`),
    ),
    ...(excess > 0 ? [`the page is ${excess} px wider than its window`] : []),
  ];
}
