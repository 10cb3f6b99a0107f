// The commands that change something. Each can print its YAML instead, and by default waits for the outcome.
import { createInterface } from 'node:readline/promises';
import * as core from '@trimtab/console-core';
import type { Manifest, Project, Resource, RestorePoint } from '@trimtab/console-core';
import { kinds, type KubeClient } from '@trimtab/reconcile-kit';
import { announce, printable, UserError } from '../terminal.ts';
import { listBackups } from './list.ts';
import { isReady, orFailure, stepLines, waitUntil } from './progress.ts';
import { findProject, targetOf, type TargetOptions } from './target.ts';

interface ChangeOptions extends TargetOptions {
  dryRun?: boolean;
  wait: boolean;
  /** In milliseconds. */
  timeout: number;
  yes?: boolean;
}

interface CloneOptions extends ChangeOptions, RestorePoint {
  schemaOnly?: boolean;
  expiresAfter?: string;
}

/** Under `--dry-run`, prints the manifest and returns true. */
function printedInstead(manifest: Manifest, { dryRun = false, json }: ChangeOptions): boolean {
  if (dryRun) process.stdout.write(json ? `${JSON.stringify(manifest)}\n` : core.toYaml([manifest]));
  return dryRun;
}

function report(object: Resource, outcome: string, { json, wait }: ChangeOptions): void {
  const text = wait ? outcome : `${object.kind} ${object.metadata.name}: asked for.`;
  console.log(json ? JSON.stringify(object) : printable(text));
}

function warnIfManaged(project: Project): void {
  const manager = core.managerOf(project);
  if (manager) announce(printable(`${project.metadata.name} is managed by ${manager}, which may undo this.`));
}

async function confirm({ metadata: { name } }: Project, consequence: string, { yes }: ChangeOptions): Promise<void> {
  if (yes) return;
  if (!process.stdin.isTTY) throw new UserError(`${consequence}\nThere is no terminal to ask on. Add --yes to go on.`);
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const typed = await terminal.question(`${consequence}\nType ${name} to go on: `).finally(() => terminal.close());
  if (typed.trim() !== name) throw new UserError('That is not its name. Nothing was changed.');
}

async function createAndWait<T extends Resource>(
  client: KubeClient,
  manifest: Manifest,
  { wait, timeout: timeoutMs }: ChangeOptions,
  linesOf?: (current: T) => string[],
): Promise<T> {
  const object = (await core.create(client, manifest)) as T;
  return wait ? waitUntil({ client, object, timeoutMs, isOver: isReady, linesOf }) : object;
}

async function startProject(client: KubeClient, manifest: Manifest, options: ChangeOptions): Promise<void> {
  const { name } = manifest.metadata;
  const problem = core.problemOfName(name);
  if (problem) throw new UserError(`"${name}" cannot be a project's name. ${problem}`);
  if (printedInstead(manifest, options)) return;
  const project = await createAndWait<Project>(client, manifest, options, stepLines);
  report(project, `${name} runs at ${project.status?.apiUrl ?? 'no address'}`, options);
}

export async function create(
  name: string,
  options: ChangeOptions & { class?: string; replicas?: number; volumeSize?: string },
): Promise<void> {
  const { class: className, replicas, volumeSize } = options;
  const problem = core.problemOfBytes(volumeSize);
  if (problem) throw new UserError(`--volume-size: ${problem}`);
  const { client, namespace } = await targetOf(options);
  await startProject(client, core.newProject({ name, namespace, className, replicas, volumeSize }), options);
}

export async function clone(source: string, name: string, options: CloneOptions): Promise<void> {
  const { client, project } = await findProject(source, options);
  const { time, backup: fromBackup, schemaOnly, expiresAfter } = options;
  core.copyNotices(project, options).forEach(announce);
  await startProject(
    client,
    core.copyOf(project, { name, time, backup: fromBackup, schemaOnly, expiresAfter }),
    options,
  );
}

export async function backup(name: string, options: ChangeOptions & { name?: string; list?: boolean }): Promise<void> {
  const { client, project } = await findProject(name, options);
  if (options.list) return listBackups(client, project, options);
  const manifest = core.newBackup(project, options.name ?? core.nameAt(project, new Date()));
  if (printedInstead(manifest, options)) return;
  report(await createAndWait(client, manifest, options), `The backup ${manifest.metadata.name} is completed.`, options);
}

export async function restore(name: string, options: ChangeOptions & RestorePoint): Promise<void> {
  const point = { time: options.time, backup: options.backup };
  const described = point.time ?? point.backup;
  if (described === undefined)
    throw new UserError('Give --time or --backup. `project backup --list` shows what there is.');
  const { client, project } = await findProject(name, options);
  const selection = { labelSelector: core.chartSelector, metadataOnly: true };
  const deployments = options.instance ? await client.list(kinds.Deployment, selection).catch(() => []) : [];
  const manifest = core.newRestore(
    project,
    core.nameAt(project, new Date()),
    point,
    core.operatorNamespaceIn(deployments),
  );
  if (printedInstead(manifest, options)) return;
  await confirm(
    project,
    `${name} goes back to ${described}. It is down meanwhile, and loses what was written since.`,
    options,
  );
  const done = await createAndWait<core.SupabaseRestore>(client, manifest, options);
  const [flag, value] = Object.entries(done.status?.undo ?? {})[0] ?? [];
  report(
    done,
    `${name} is back at ${described}.${flag ? ` To undo that, restore it with --${flag} ${value ?? ''}` : ''}`,
    options,
  );
}

export async function switchover(
  name: string,
  wanted: string | undefined,
  options: ChangeOptions & { force?: boolean },
): Promise<void> {
  const { client, project } = await findProject(name, options);
  const members = core.membersOf(project);
  const member = members.find((each) => core.canTakeOver(each, project) && (wanted ?? each.name) === each.name);
  if (!member) {
    const states = members.map((each) => `${each.name} (${each.role}, ${each.state})`).join(', ') || 'none';
    throw new UserError(`Only a replica that streams can take over. The members of ${name} are: ${states}.`);
  }
  const isLost = core.hasLostPrimary(project);
  const force = isLost && options.force;
  if (printedInstead(core.manifestAfter(project, core.promotionOf(member, force)), options)) return;
  warnIfManaged(project);
  if (isLost)
    await confirm(
      project,
      `The primary has lost its data. Rows that ${member.name} had not received are lost.`,
      options,
    );
  let object = await core.switchOver(client, project, member, force);
  const isOver = (current: Project | undefined): boolean => {
    const live = current && !core.isSpecRefused(current) ? current : orFailure(current);
    const [primary, failure] = [core.primaryOf(live), core.failedSwitchoverOf(live)];
    if (failure) throw new UserError(failure);
    return primary?.name === member.name && primary.state === 'Ready';
  };
  if (options.wait) object = await waitUntil({ client, object, timeoutMs: options.timeout, isOver });
  report(object, `${member.name} is the primary of ${name}.`, options);
}

export async function remove(name: string, options: ChangeOptions): Promise<void> {
  const { client, project } = await findProject(name, options);
  if (printedInstead(core.manifestAfter(project, {}), options)) return;
  warnIfManaged(project);
  await confirm(project, `This deletes ${name}. ${core.deletionNotice(project)}`, options);
  await core.remove(client, project);
  if (options.wait)
    await waitUntil({ client, object: project, timeoutMs: options.timeout, isOver: (current) => !current });
  report(project, `${name} is deleted.`, options);
}
