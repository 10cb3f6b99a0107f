import { mkdirSync, renameSync, symlinkSync, writeFileSync, existsSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';

const simplest = {
  environment: 'environment := {"environment": "test"}',
  severity: 'severity := "info"',
  priority: 'priority := {"priority": "P3"}',
};

/** A policy with these rules in place of the simplest ones. */
export const policyWith = (rules = {}) =>
  ['package signalprocessing', ...Object.values({ ...simplest, ...rules })].join('\n');
export const alwaysPriority = (priority: string) => policyWith({ priority: `priority := {"priority": "${priority}"}` });

/** Undefined, after 10^12 steps that take no memory. */
export const endless = '{ r := numbers.range(1, 1000); r[_]; r[_]; r[_]; r[_] == input.signal.name }';

/** Changes a folder as the kubelet changes a ConfigMap's mount. */
export function swapMount(folder: string, policy: string) {
  const version = `..${randomUUID()}`;
  mkdirSync(join(folder, version), { recursive: true });
  writeFileSync(join(folder, version, 'policy.rego'), policy);
  symlinkSync(version, join(folder, '..data_tmp'));
  renameSync(join(folder, '..data_tmp'), join(folder, '..data'));
  if (!existsSync(join(folder, 'policy.rego'))) symlinkSync('..data/policy.rego', join(folder, 'policy.rego'));
}
