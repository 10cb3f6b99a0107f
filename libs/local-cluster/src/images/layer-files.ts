import * as fs from 'node:fs';
import { dirname, join, normalize, relative } from 'node:path';
import { execa } from 'execa';
import { findProgram, toolchain as ownToolchain } from '../programs.ts';
import { toolchainInImage, type Layer } from './recipe.ts';

const toolchainOf = (layer: Layer): string => layer.toolchain ?? ownToolchain;

function programPath(layer: Layer, name: string): string {
  const path = name.startsWith('/') ? name : findProgram(name, toolchainOf(layer));
  if (path === undefined) throw new Error(`An image needs the program ${name}, which is not installed.`);
  return path;
}

/** Not its place on the host: that may lie under /tmp or /var/lib, where a pod's volume would hide it. */
function placeInImage(toolchain: string, path: string): string {
  return path.startsWith(`${toolchain}/`) ? join(toolchainInImage, relative(toolchain, path)) : path;
}

async function librariesOf(files: string[]): Promise<string[]> {
  if (files.length === 0) return [];
  // ldd calls a Go program static though it needs the loader, which the shell brings. It fails for a truly static one.
  const { stdout } = await execa('ldd', [...files, '/bin/sh'], { reject: false });
  return [...stdout.matchAll(/^\t(?:\S+ => )?(\/.*) \(0x/gm)].map(([, path = '']) => normalize(path));
}

function filesUnder(path: string): string[] {
  if (!fs.statSync(path).isDirectory()) return [path];
  return fs.readdirSync(path).flatMap((name) => filesUnder(join(path, name)));
}

/** Each path in the layer that is a copy, and the host's file that it is a copy of. */
export async function sourcesOf(layer: Layer): Promise<Map<string, string>> {
  const toolchain = toolchainOf(layer);
  const programs = (layer.programs ?? []).map((name) => programPath(layer, name));
  const extras = fs.globSync(layer.toolchainFiles ?? [], { cwd: toolchain }).map((path) => join(toolchain, path));
  const libraries = await librariesOf([...programs, ...extras.filter((path) => path.endsWith('.so'))]);
  const sources = new Map(
    [...programs, ...libraries, ...extras.flatMap(filesUnder)].map((path) => [placeInImage(toolchain, path), path]),
  );
  if (layer.shell) sources.set('/bin/busybox', programPath(layer, 'busybox'));
  for (const [target, source] of Object.entries(layer.copies ?? {})) {
    for (const file of filesUnder(source)) sources.set(join(target, relative(source, file)), file);
  }
  return sources;
}

/** Rewrites a folder's path in each C string of a program, as conda does, padding so that no offset moves. */
function relocated(program: Buffer, from: string, to: string): Buffer {
  const result = Buffer.from(program);
  for (let start = result.indexOf(from); start !== -1; start = result.indexOf(from, start + 1)) {
    const end = result.indexOf(0, start);
    const rest = Buffer.from(result.subarray(start + Buffer.byteLength(from), end));
    result.fill(0, start, end).set(Buffer.concat([Buffer.from(to), rest]), start);
  }
  return result;
}

/** Lays the layer's files out under `root`. */
export async function stageLayer(layer: Layer, sources: Map<string, string>, root: string): Promise<void> {
  const place = (path: string): string => {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    return join(root, path);
  };
  for (const [path, source] of sources) await fs.promises.copyFile(source, place(path));
  const toolchain = toolchainOf(layer);
  for (const path of (layer.relocate ?? []).map((name) => programPath(layer, name))) {
    fs.writeFileSync(
      place(placeInImage(toolchain, path)),
      relocated(fs.readFileSync(path), toolchain, toolchainInImage),
    );
  }
  for (const [path, text] of Object.entries(layer.files ?? {})) {
    fs.writeFileSync(place(path), text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
  }
  for (const [path, target] of Object.entries(layer.links ?? {})) fs.symlinkSync(target, place(path));
  for (const [path, { uid = 0, gid = 0, mode = 0o755 }] of Object.entries(layer.folders ?? {})) {
    fs.mkdirSync(place(path), { recursive: true });
    fs.chownSync(place(path), uid, gid);
    fs.chmodSync(place(path), mode);
  }
  if (layer.shell) {
    const commands = (await execa({ lines: true })`busybox --list`).stdout.filter((name) => name !== 'busybox');
    for (const name of commands) fs.symlinkSync('busybox', place(`/bin/${name}`));
  }
}
