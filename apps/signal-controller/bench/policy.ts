import { deepStrictEqual } from 'node:assert';
import { join } from 'node:path';
import { startServerProcess, tempFolder } from '@trimtab/testbed';
import { inPool, interleave, secondsOf, type BenchOptions, type Report } from '@trimtab/testbed/bench';
import { Pool } from 'undici';
import { decisionOf, type Decision } from '../src/policy/decision.ts';
import { trialSamples, type PolicyInput } from '../src/policy/input.ts';
import { defaultPolicyFile, Policy } from '../src/policy/policy.ts';
import { entryModule, entryPackage, type RuleResults } from '../src/policy/rules.ts';
import { concurrency } from '../src/processing/controller.ts';

type Decide = (input: PolicyInput) => Promise<Decision>;

/** The samples, filled out to the size of a real pod's input. */
const inputs: PolicyInput[] = trialSamples.map(({ input }) => ({
  ...input,
  signal: {
    ...input.signal,
    labels: { alertname: 'KubePodCrashLooping', namespace: 'shop', pod: 'web-7d9c5b6f4-x2x7q', container: 'web' },
  },
  ownerChain: ['ReplicaSet', 'Deployment'].map((kind) => ({
    namespace: 'shop',
    kind,
    name: 'web-7d9c5b6f4',
    api_version: 'apps/v1',
  })),
  detectedLabels: {
    gitOpsManaged: true,
    gitOpsTool: 'flux',
    helmManaged: true,
    pdbProtected: false,
    hpaEnabled: true,
    stateful: false,
  },
}));

export async function benchPolicy(report: Report, { small, runs }: BenchOptions): Promise<void> {
  const count = small ? 500 : 10_000;
  const folder = tempFolder('opa');
  const socketPath = join(folder.path, 'opa.sock');
  const pool = new Pool('http://localhost', { socketPath, connections: concurrency });
  const askServer: Decide = async (input) => {
    const { body } = await pool.request({
      method: 'POST',
      path: `/v1/data/${entryPackage}/every_rule`,
      body: JSON.stringify({ input }),
    });
    return decisionOf(((await body.json()) as { result: RuleResults }).result, input);
  };
  folder.write({ 'entry.rego': entryModule });
  const server = await startServerProcess({
    program: 'opa',
    args: [
      'run',
      '--server',
      '--skip-version-check',
      '--log-level=error',
      `--addr=unix://${socketPath}`,
      'entry.rego',
      defaultPolicyFile,
    ],
    cwd: folder.path,
    log: join(folder.path, 'log'),
    ready: () => askServer({ signal: {} }),
  });
  const policy = await Policy.loadDefault(60_000);
  const askOurs: Decide = (input) => policy.decide(input);

  try {
    deepStrictEqual(await Promise.all(inputs.map(askOurs)), await Promise.all(inputs.map(askServer)));
    const rate = (decide: Decide) => async (): Promise<number> =>
      count /
      (await secondsOf(() =>
        inPool(count, concurrency, (index) => decide(inputs[index % inputs.length] ?? { signal: {} })),
      ));
    const { ours, opa } = await interleave({ ours: rate(askOurs), opa: rate(askServer) }, runs);
    report.ratio('Policy evaluations, beside an OPA server', '/s', ours, opa, { atLeast: 5 });
  } finally {
    await Promise.all([policy.close(), pool.close(), server.stop()]);
    folder.remove();
  }
}
