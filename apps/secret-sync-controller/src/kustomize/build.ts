import { isUtf8 } from 'node:buffer';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import type { Files } from '@trimtab/flux-sources';
import { execa } from 'execa';
import { visit } from 'yaml';
import { z } from 'zod';
import { folderPrefix } from '../files/discovery.ts';
import { FileError, type Finding } from '../formats/findings.ts';
import { holdsCiphertext, type FileReader } from '../files/read-file.ts';
import { noContent, type Content, type Entry } from '../files/content.ts';
import { isNull, parseYaml } from '../formats/yaml-documents.ts';
import type { Measure } from '../metrics.ts';
import { inScratchFolder } from '../scratch-folder.ts';
import { keepSecrets } from './output.ts';
import { Stage } from './stage.ts';

const timeoutMs = 60_000;
const maxOutputBytes = 64 * 2 ** 20;

const values = z
  .record(z.string(), z.string())
  .or(z.literal('').transform(() => ({})))
  .default({});
const secret = z.object({ metadata: z.object({ name: z.string() }), data: values, stringData: values });

/** Every key of every Secret that the kustomization builds. One bad input fails the whole build. */
export async function readKustomization(
  files: Files,
  { kustomizePath, prefix }: { kustomizePath?: string; prefix?: string },
  read: FileReader,
  measure: Measure = (work) => work(),
): Promise<Content> {
  const folder = folderPrefix(kustomizePath);
  const stage = new Stage(files, read);
  const file = stage.kustomizationIn(folder);
  if (file === undefined) {
    return {
      ...noContent,
      errors: [{ file: `${folder}kustomization.yaml`, message: 'does not exist; check secrets.kustomizePath' }],
    };
  }
  await stage.addKustomization(file);
  if (stage.errors.length > 0) return { ...noContent, errors: stage.errors, warnings: stage.warnings };
  try {
    const found = secretsIn(await measure(() => build(stage, folder)), file, prefix || 'default');
    return { ...noContent, ...found, warnings: [...stage.warnings, ...found.warnings] };
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    return { ...noContent, errors: [{ file, message: error.message }] };
  }
}

function build({ staged }: Stage, folder: string): Promise<string> {
  return inScratchFolder(async (root) => {
    for (const [path, content] of staged) {
      await mkdir(dirname(join(root, path)), { recursive: true });
      await writeFile(join(root, path), content);
    }
    // Every path was checked against the whole source, so a file above its kustomization is no risk.
    const args = ['build', '--load-restrictor=LoadRestrictionsNone', join(root, folder)];
    const options = {
      // By default Go lets its heap grow to twice what is in use, and that counts toward the pod's limit.
      env: { PATH: process.env.PATH, HOME: root, GIT_ALLOW_PROTOCOL: 'none', GOGC: '50' },
      extendEnv: false,
    };
    // What kustomize says about a failure can quote a value.
    const kustomize = execa('kustomize', args, {
      ...options,
      timeout: timeoutMs,
      buffer: false,
      stderr: 'ignore',
      reject: false,
    });
    const secrets = await keepSecrets(kustomize.stdout, maxOutputBytes);
    if (secrets === undefined) kustomize.kill();
    const result = await kustomize;
    if (result.code === 'ENOENT') throw new FileError('cannot be built: the program kustomize is not installed');
    if (result.timedOut || secrets === undefined)
      throw new FileError('takes over a minute to build, or gives over 64 MiB');
    if (result.failed) throw new FileError('does not build; run "kustomize build" on a checkout to see why');
    return secrets;
  });
}

function secretsIn(output: string, file: string, prefix: string): Pick<Content, 'secrets' | 'warnings' | 'errors'> {
  const entries = new Map<string, Entry>();
  const warnings: Finding[] = [];
  const errors: Finding[] = [];
  for (const document of parseYaml(output).documents.filter((each) => each.get('kind') === 'Secret')) {
    visit(document, {
      Scalar(place, scalar) {
        if (place === 'value' && isNull(scalar)) scalar.value = '';
      },
    });
    const parsed = secret.safeParse(document.toJS());
    if (!parsed.success) throw new FileError('builds a Secret with a value that is not text');
    const { metadata, data, stringData } = parsed.data;
    const decoded = Object.entries<string>(data).map(([key, text]) => [key, fromBase64(text)] as const);
    for (const [key, value] of new Map<string, string | undefined>([
      ...decoded,
      ...Object.entries<string>(stringData),
    ])) {
      const subject = `the key ${key} of the Secret ${metadata.name}`;
      if (value === undefined || holdsCiphertext(value)) {
        errors.push({ file, message: `${subject} is ${value ? 'still SOPS ciphertext' : 'not Base64 of UTF-8 text'}` });
        entries.delete(key);
        continue;
      }
      if ((entries.get(key)?.value ?? value) !== value)
        warnings.push({ file, message: `${subject} overrides an earlier Secret's` });
      entries.set(key, { prefix, key, value, file });
    }
  }
  if (entries.size + errors.length === 0) warnings.push({ file, message: 'builds no Secret with a key' });
  return { secrets: [...entries.values()], warnings, errors };
}

function fromBase64(text: string): string | undefined {
  const bytes = Buffer.from(text, 'base64');
  return bytes.toString('base64') === text.replace(/\s/g, '') && isUtf8(bytes) ? bytes.toString() : undefined;
}
