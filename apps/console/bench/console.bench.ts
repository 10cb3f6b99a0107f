// The console in Chromium beside kubectl, on one API server.
import { setTimeout as sleep } from 'node:timers/promises';
import { ARecord } from '@trimtab/console-core';
import { KubeClient } from '@trimtab/reconcile-kit';
import { ourCrds, startControlPlane } from '@trimtab/testbed';
import { benchOptions, interleave, percentile, Report, secondsOf } from '@trimtab/testbed/bench';
import { launchBrowser, newPage, settled, startConsole } from '@trimtab/testbed/console';
import { execa } from 'execa';
import { fill, namespace } from './fill.ts';

const { small, runs } = benchOptions();
const counts = small ? { projects: 20, records: 100 } : { projects: 1000, records: 10_000 };
const changesInRun = small ? 3 : 20;
const report = new Report();

const cluster = await startControlPlane({ crds: ourCrds() });
const client = KubeClient.connect({ name: 'bench', kubeconfig: cluster.kubeconfig });
const [server, browser] = await Promise.all([startConsole({ KUBECONFIG: cluster.kubeconfig }), launchBrowser()]);
const page = await newPage(browser, { baseURL: server.address });

/** The time at which the page first has a text. It is noted in the page, so that the driver's own delay does not count. */
function whenShown(text: string): Promise<number> {
  return page.evaluate<number>(`new Promise((resolve) => {
    const look = () => document.body.textContent.includes(${JSON.stringify(text)}) && (observer.disconnect(), requestAnimationFrame(() => resolve(Date.now())));
    const observer = new MutationObserver(look);
    observer.observe(document, { subtree: true, childList: true, characterData: true });
    if (document.body) look();
  })`);
}

async function firstLoad(): Promise<void> {
  const sizes: Promise<{ responseBodySize: number; responseHeadersSize: number }>[] = [];
  page.on('requestfinished', (request) => sizes.push(request.sizes()));
  await page.goto(server.link);
  await settled(page);
  page.removeAllListeners('requestfinished');
  const bytes = (await Promise.all(sizes)).reduce(
    (sum, each) => sum + each.responseBodySize + each.responseHeadersSize,
    0,
  );
  report.value('First load, with an empty cache', 'kB', [bytes / 1000], { atMost: 400 });
}

async function list(what: string, path: string, count: number, resource: string): Promise<void> {
  const shown = count.toLocaleString('en');
  async function inConsole(): Promise<number> {
    // Leaving the page ends its watches, so each run lists anew.
    await page.goto('/healthz');
    await sleep(1000);
    const startedAt = Date.now();
    await page.goto(path, { waitUntil: 'commit' });
    return ((await whenShown(`${shown} of ${shown}`)) - startedAt) / 1000;
  }
  const kubectl = (): Promise<number> => secondsOf(() => cluster.kubectl(['get', resource]));
  // Both have their caches from here on: the browser its scripts, and kubectl its list of kinds.
  await Promise.all([inConsole(), kubectl()]);
  const samples = await interleave({ inConsole, kubectl }, 2 * runs + 1);
  report.ratio(`From a URL to a list of ${shown} ${what}`, 's', samples.inConsole, samples.kubectl, { atMost: 2 });
}

/** The page of the zone is open. Both see each change, in the same moments. */
async function change(): Promise<void> {
  const kubectl = execa('kubectl', ['get', 'arecords', '--watch-only'], {
    env: { KUBECONFIG: cluster.kubeconfig },
    reject: false,
  });
  const lines = kubectl.iterable()[Symbol.asyncIterator]();
  const samples = { inConsole: [] as number[], kubectl: [] as number[] };
  await sleep(5000);
  for (let index = 0; index < runs * changesInRun; index += 1) {
    const ttl = 1_000_000 + index;
    const printed = async (): Promise<number> => {
      while (!String((await lines.next()).value).includes(String(ttl)));
      return Date.now();
    };
    const arrivals = Promise.all([whenShown(String(ttl)), printed()]);
    await sleep(300);
    const startedAt = Date.now();
    await client.patch(ARecord, { namespace, name: 'host-0' }, { spec: { ttl } });
    const [shownAt, printedAt] = await arrivals;
    samples.inConsole.push(shownAt - startedAt);
    samples.kubectl.push(printedAt - startedAt);
  }
  kubectl.kill();
  const atMost = Math.round(1.5 * percentile(samples.kubectl, 0.5) + 100);
  report.value('A change to one of those records shows in the page', 'ms', samples.inConsole, { atMost });
  report.value('The same change in `kubectl get --watch`', 'ms', samples.kubectl);
}

try {
  await fill(client, counts);
  await firstLoad();
  await list('projects', '/projects', counts.projects, 'supabaseprojects');
  await list('records', `/dns/${namespace}/bench`, counts.records, 'arecords');
  await change();
  report.print();
} finally {
  await Promise.all([browser.close(), server.stop(), client.close(), cluster.stop()]);
}
