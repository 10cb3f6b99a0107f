// A stage, the console's server and a browser, for the tests of one file.
import { afterAll, afterEach, beforeAll, expect } from '@jest/globals';
import { launchBrowser, newPage, settled, startConsole } from '@trimtab/testbed/console';
import { startStage } from './stage.ts';

export let stage;
let server, browser;
const pages: Awaited<ReturnType<typeof newPage>>[] = [];

beforeAll(async () => {
  [stage, browser] = await Promise.all([startStage({ without: 'kubernaut.ai' }), launchBrowser()]);
  server = await startConsole(stage.settings);
});
afterEach(async () => {
  const closing = pages.splice(0);
  await Promise.all(closing.map((page) => page.context().close()));
  expect(closing.flatMap(({ faults }) => faults)).toEqual([]);
});
afterAll(() => Promise.all([browser?.close(), server?.stop(), stage?.stop()]));

/** Signs in with the token, and opens the path. */
export async function visit({ token }, path, options = {}) {
  const page = await newPage(browser, { baseURL: server.address, ...options });
  pages.push(page);
  await page.goto(path);
  await page.getByRole('textbox', { name: 'Token' }).fill(token);
  await page.keyboard.press('Enter');
  await page.getByRole('banner').waitFor();
  await settled(page);
  return page;
}

/** The server comes back on the same port. */
export async function whileServerIsAway(work) {
  await server.stop();
  try {
    await work();
  } finally {
    server = await startConsole({ ...stage.settings, PORT: new URL(server.address).port });
  }
}
