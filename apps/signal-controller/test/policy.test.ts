import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, describe, expect, it } from '@jest/globals';
import { codeBlocks, runShellExamples, tempFolder, workspaceRoot } from '@trimtab/testbed';
import * as fc from 'fast-check';
import { parse } from 'yaml';
import { check } from '../src/policy/check.ts';
import { decisionOf } from '../src/policy/decision.ts';
import { trialSamples } from '../src/policy/input.ts';
import { defaultPolicyFile, Policy } from '../src/policy/policy.ts';
import { entryModule, entryPackage } from '../src/policy/rules.ts';
import { readSource } from '../src/policy/source.ts';
import { endless, policyWith } from './support/policies.ts';

const page = 'docs/signals/policies.md';
const [{ text: docsPolicy }] = codeBlocks(page, 'rego');
const folder = tempFolder('policies');
const loaded: Policy[] = [];
let files = 0;

afterAll(async () => {
  await Promise.all(loaded.map((policy) => policy.close()));
  folder.remove();
});

function saved(content, extension = 'rego') {
  const name = `${++files}.${extension}`;
  folder.write({ [name]: content });
  return join(folder.path, name);
}

async function load(text, timeoutMs = 60_000) {
  const policy = await Policy.load(await readSource(saved(text)), timeoutMs);
  loaded.push(policy);
  return policy;
}

const named = (name, more = {}) => ({ signal: { name }, ...more });

describe('decisions', () => {
  const word = fc.oneof(
    fc.constantFrom('production', 'PROD', 'Staging', ' Crit ', 'PAGE', 'warn', 'prod-a', ''),
    fc.string({ unit: 'grapheme' }),
  );
  const labels = fc.record({ 'kubernaut.ai/environment': word, team: word }, { requiredKeys: [] });
  const object = fc.record({ name: word, labels }, { requiredKeys: ['name'] });
  const input = fc.record(
    {
      signal: fc.record({ severity: word }),
      namespace: object,
      workload: object,
      detectedLabels: fc.record({ stateful: fc.boolean() }),
    },
    { requiredKeys: ['signal'] },
  );

  it.each([
    ['the default policy', readFileSync(defaultPolicyFile, 'utf8')],
    ['the policy of the docs', docsPolicy],
  ])('of %s are those of opa eval', async (_name, text) => {
    const inputs = [
      ...trialSamples.map((sample) => sample.input),
      ...(await fc.sample(input, { seed: 8, numRuns: 500 })),
    ];
    const query = `[r | some one in input; r := data.${entryPackage}.every_rule with input as one]`;
    const args = [
      'eval',
      '-f',
      'raw',
      '-d',
      saved(text),
      '-d',
      saved(entryModule),
      '-i',
      saved(JSON.stringify(inputs), 'json'),
      query,
    ];
    const expected = JSON.parse((await promisify(execFile)('opa', args)).stdout).map((results, index) =>
      decisionOf(results, inputs[index]),
    );

    const policy = await load(text);
    expect(await Promise.all(inputs.map((each) => policy.decide(each)))).toEqual(expected);
    expect(new Set(expected.map(({ priority }) => priority)).size).toBeGreaterThan(2);
  });

  it('of the default policy are those in the table of the docs, and ignore what the sender claims', async () => {
    const policy = await load(readFileSync(defaultPolicyFile));
    const rows = [
      ...readFileSync(join(workspaceRoot, page), 'utf8').matchAll(/^\| ([\w, ]+?) +((?:\| P\d +){5})\|$/gm),
    ];
    expect(rows).toHaveLength(4);
    for (const [, environments, cells] of rows) {
      for (const environment of environments.split(', ')) {
        const namespace = { name: 'a', labels: { 'kubernaut.ai/environment': environment } };
        const decide = (severity) =>
          policy.decide({ signal: { severity, labels: { 'kubernaut.ai/environment': 'production' } }, namespace });
        const decisions = await Promise.all(['Sev1', 'ERROR', 'warn', 'info', 'whatever'].map(decide));
        expect(decisions.map(({ priority }) => priority)).toEqual(cells.match(/P\d/g));
      }
    }
  });

  it('keep the same custom labels every time, within their limits', async () => {
    const labels = `labels := object.union({sprintf("k%d", [n]): "v" | some n in numbers.range(30, 10)}, {
      "a-set": {"g", "f", "e", "d", "c", "b", "a", 1}, "b${'é'.repeat(40)}": "${'€'.repeat(40)}", "a-number": 1,
      "kubernaut.ai/environment": "x", "system/y": "x"})`;
    const { customLabels } = await (await load(policyWith({ labels }))).decide(named('a'));
    expect(customLabels).toEqual({
      'a-set': ['a', 'b', 'c', 'd', 'e'],
      [`b${'é'.repeat(31)}`]: ['€'.repeat(33)],
      ...Object.fromEntries([10, 11, 12, 13, 14, 15, 16, 17].map((n) => [`k${n}`, ['v']])),
    });
  });

  it('pass over an optional rule that fails, and say so', async () => {
    const policy = await load(
      policyWith({ labels: 'labels := {"a": "1"}\nlabels := {"a": "2"}', cluster: 'cluster := 7' }),
    );
    const namespace = { name: 'a', labels: { 'kubernaut.ai/team': 'blue', other: 'x' } };
    expect(await policy.decide(named('a', { namespace }))).toMatchObject({
      priority: 'P3',
      customLabels: { team: ['blue'] },
      cluster: undefined,
      warnings: [expect.stringMatching(/labels failed: .*conflict/), 'The rule cluster gave 7, but must give text'],
    });
  });
});

describe('a policy that fails for one signal', () => {
  it('names the rule that is undefined or invalid', async () => {
    const policy = await load(policyWith({ severity: 'severity := input.signal.severity' }));
    await expect(policy.decide(named('a'))).rejects.toThrow('The rule severity is undefined for this signal');
    await expect(policy.decide({ signal: { severity: 'odd' } })).rejects.toThrow(
      'The rule severity gave "odd", but must give one of critical,',
    );
  });

  it('still answers rightly after hundreds of conflicts', async () => {
    const policy = await load(policyWith({ conflict: 'severity := "high" if input.signal.name == "both"' }));
    for (let round = 0; round < 600; round++)
      await expect(policy.decide(named('both'))).rejects.toThrow(/severity failed: .*conflict/);
    expect((await policy.decide(named('a'))).severity).toBe('info');
  });

  it('is stopped at its deadline, and those behind it are answered', async () => {
    const policy = await load(
      policyWith({ slow: `slow if ${endless}`, cluster: 'cluster := "x" if { input.signal.name == "slow"; slow }' }),
      2000,
    );
    const answers = await Promise.allSettled(['a', 'slow', 'b', 'c'].map((name) => policy.decide(named(name))));
    expect(answers.map((answer) => answer.value?.priority ?? answer.reason.message)).toEqual([
      'P3',
      'The policy was stopped after 2000 ms',
      'P3',
      'P3',
    ]);
  });

  it('is stopped at its limit of memory', async () => {
    const greedy =
      'severity := "high" if { input.signal.name == "big"; count(numbers.range(1, 100000000)) > 0 } else := "info"';
    const policy = await load(policyWith({ severity: greedy }));
    await expect(policy.decide(named('big'))).rejects.toThrow('The rule severity failed: it needs over 64 MiB');
    expect((await policy.decide(named('a'))).severity).toBe('info');
  });
});

describe('loading', () => {
  it.each([
    ['bad syntax', policyWith({ severity: 'severity := }' }), 'compile_error', /\d+\.rego:3: rego_parse_error/],
    ['the syntax before v1', policyWith({ old: 'old { true }' }), 'compile_error', /`if` keyword is required/],
    [
      'a missing rule',
      policyWith({ priority: '' }),
      'compile_error',
      /package signalprocessing has no rule named priority/,
    ],
    [
      'another package',
      policyWith().replace('signalprocessing', 'other'),
      'compile_error',
      /package signalprocessing has no rule/,
    ],
    [
      'a built-in that is never reached',
      policyWith({ cluster: 'cluster := crypto.md5(input.absent)' }),
      'unsupported_builtin',
      /crypto\.md5/,
    ],
    [
      'rules that overlap for critical in production',
      policyWith({
        overlap:
          'priority := {"priority": "P0"} if { input.signal.severity == "critical"; input.namespace.labels[_] == "production" }',
      }),
      'evaluation_error',
      /priority failed: .*conflict.*"severity":"critical"/,
    ],
    [
      'only invalid answers',
      policyWith({ priority: 'priority := "P1"' }),
      'evaluation_error',
      /priority gave "P1", but must give \{"priority"/,
    ],
    ['too much text', `${policyWith()}\n#${'x'.repeat(2 ** 20)}`, 'unreadable', /at most 1048576 bytes/],
  ])('rejects %s', async (_name, text, reason, message) => {
    await expect(load(text)).rejects.toMatchObject({ reason, message: expect.stringMatching(message) });
  });
});

describe('check', () => {
  const blocks = codeBlocks(page).filter(({ heading }) => heading === 'Write and check one');

  it('runs the example of the docs, with no cluster', async () => {
    const main = join(workspaceRoot, 'apps/signal-controller/src/main.ts');
    folder.write({ 'policy.rego': blocks[0].text, 'signal.yaml': blocks[1].text });
    const env = {
      'BASH_FUNC_signal-controller%%': `() { node "${main}" "$@"; }`,
      KUBECONFIG: join(folder.path, 'absent'),
    };
    const [{ printed, shown }] = await runShellExamples(blocks, { env, cwd: folder.path });
    expect(parse(printed)).toEqual({ ...parse(shown), policyHash: expect.stringMatching(/^[0-9a-f]{64}$/) });

    const failing = promisify(execFile)('node', [main, 'check', saved('package')]);
    await expect(failing).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('rego_parse_error') });
  });

  it('takes files as Windows saves them, and a signal as kubectl prints it', async () => {
    const asOnWindows = (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    const { signal, ...kubernetesContext } = parse(blocks[1].text);
    const printed = JSON.stringify(
      { kind: 'SignalProcessing', spec: { signal }, status: { kubernetesContext } },
      undefined,
      2,
    );
    expect(parse(await check(saved(asOnWindows(docsPolicy)), saved(asOnWindows(printed), 'json')))).toMatchObject(
      parse(blocks[3].text),
    );
  });

  it('names a misspelt field of the signal, and prints a table for none', async () => {
    await expect(check(defaultPolicyFile, saved('signal: {}\nnamspace: {}', 'yaml'))).rejects.toThrow(
      /\.yaml: .*namspace/,
    );
    expect(await check(defaultPolicyFile)).toMatch(/^production +critical +Production +critical +P0$/m);
  });
});
