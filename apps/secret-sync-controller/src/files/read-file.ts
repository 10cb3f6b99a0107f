import { FileError, type Finding, type Warn } from '../formats/findings.ts';
import { flattenYaml } from '../formats/flatten-yaml.ts';
import { flattenIni, parseIni } from '../formats/ini.ts';
import { parseJavaProperties } from '../formats/java-properties.ts';
import { parseDotenv, parseProperties } from '../formats/key-value-lines.ts';
import { valueOfBytes, type Pair } from '../formats/pairs.ts';
import { parseQuotedDotenv } from '../formats/quoted-dotenv.ts';
import { isManifests, secretPairs } from '../formats/secret-manifests.ts';
import { checkSize, decodeText, splitLines } from '../formats/text.ts';
import { parseYaml } from '../formats/yaml-documents.ts';
import { decryptBinary, isEncryptedJson } from '../sops/binary.ts';
import { decryptDotenv, isEncryptedDotenv } from '../sops/dotenv.ts';
import { decryptIni, isEncryptedIni } from '../sops/ini.ts';
import type { Keyring } from '../sops/keyring.ts';
import { SopsError } from '../sops/sops-error.ts';
import { decryptYaml, isEncryptedYaml } from '../sops/yaml.ts';
import { readManifests, readWhole, type Plain } from './kustomize-inputs.ts';

/**
 * `any-yaml` and `json` may be Secret manifests, and a profile's `yaml` may not. `binary` gives one pair with no key, as
 * do `manifests` and `whole`, the inputs of Kustomize.
 */
export type Format =
  | 'dotenv'
  | 'quoted-dotenv'
  | 'yaml'
  | 'any-yaml'
  | 'json'
  | 'ini'
  | 'binary'
  | 'properties'
  | 'java-properties'
  | 'manifests'
  | 'whole';

export interface FileReading {
  readonly file: string;
  /** Empty when the file is refused: it is taken whole or not at all. */
  readonly pairs: readonly Pair[];
  readonly warnings: readonly Finding[];
  readonly encrypted: boolean;
  readonly error?: FileError;
}

export type FileReader = (file: string, bytes: Buffer, format: Format) => Promise<FileReading>;

export function fileReader(keyring: Keyring): FileReader {
  return async (file, bytes, format) => {
    const warnings: Finding[] = [];
    const warn: Warn = (message, line, effect) => warnings.push({ file, line, message, ...effect });
    try {
      const { pairs, encrypted, hasOtherKinds } =
        format === 'binary'
          ? await readBinary(bytes, keyring)
          : await readers[format](decodeText(bytes), warn, keyring);
      // `sops encrypt file > file` leaves such a file.
      if (pairs.length === 0 && !hasOtherKinds && (encrypted || bytes.toString().trim() === '')) {
        warn('is empty, so nothing is pruned; delete the file if its keys are to go', undefined, {
          holdsPruning: true,
        });
      }
      // Manifests may hold ciphertext for others. What reaches a Secret is checked after the build.
      if (format !== 'manifests') refuseCiphertext(pairs);
      for (const { line } of pairs.filter(({ value, disabled }) => encrypted && value === '' && !disabled)) {
        warn('the value is empty, and SOPS does not authenticate empty values', line);
      }
      return { file, pairs, warnings, encrypted };
    } catch (error) {
      if (!(error instanceof FileError)) throw error;
      return { file, pairs: [], warnings: [], encrypted: error instanceof SopsError, error };
    }
  };
}

/** `hasOtherKinds`: manifests may hold no Secret, and yet not be empty. */
type Parsed = Pick<FileReading, 'pairs' | 'encrypted'> & { hasOtherKinds?: boolean };
type Reader = (text: string, warn: Warn, keyring: Keyring) => Parsed | Promise<Parsed>;

const dotenv = (parse: typeof parseDotenv): Reader =>
  alsoAsJson(async (text, warn, keyring) => {
    const encrypted = isEncryptedDotenv(text);
    return { encrypted, pairs: parse(encrypted ? await decryptDotenv(text, keyring, warn) : splitLines(text), warn) };
  });

const yaml =
  (pairsOf: typeof flattenYaml, language?: 'JSON'): Reader =>
  async (text, warn, keyring) => {
    const file = parseYaml(text, language);
    const encrypted = isEncryptedYaml(file);
    if (encrypted) await decryptYaml(file, keyring, warn);
    return { encrypted, pairs: pairsOf(file, warn), hasOtherKinds: isManifests(file) };
  };

const properties =
  (parse: typeof parseProperties): Reader =>
  (text, warn) => {
    if (holdsCiphertext(text)) {
      throw new FileError('is encrypted, but properties are not kept secret; move its keys to a secrets file');
    }
    return { encrypted: false, pairs: parse(splitLines(text), warn) };
  };

const keysOrSecrets: typeof flattenYaml = (file, warn) =>
  isManifests(file) ? secretPairs(file, warn) : flattenYaml(file, warn);

/** With a name that it does not know, or an option, sops writes JSON for a file of any format. */
function alsoAsJson(read: Reader, readJson = yaml(flattenYaml, 'JSON')): Reader {
  return async (text, warn, keyring) => {
    if (!isEncryptedJson(text)) return read(text, warn, keyring);
    const bytes = await decryptBinary(text, keyring);
    if (bytes === undefined) return readJson(text, warn, keyring);
    return { ...(await read(decodeText(bytes), warn, keyring)), encrypted: true };
  };
}

const readers: Record<Exclude<Format, 'binary'>, Reader> = {
  dotenv: dotenv(parseDotenv),
  'quoted-dotenv': dotenv(parseQuotedDotenv),
  yaml: alsoAsJson(yaml(flattenYaml)),
  'any-yaml': alsoAsJson(yaml(keysOrSecrets), yaml(keysOrSecrets, 'JSON')),
  json: yaml(keysOrSecrets, 'JSON'),
  ini: alsoAsJson(async (text, warn, keyring) => {
    const entries = parseIni(splitLines(text), warn);
    const encrypted = isEncryptedIni(entries);
    return { encrypted, pairs: flattenIni(encrypted ? await decryptIni(entries, keyring) : entries) };
  }),
  properties: properties(parseProperties),
  'java-properties': properties(parseJavaProperties),
  manifests: (...input) => readManifests(...input).then(asOnePair),
  whole: (...input) => readWhole(...input).then(asOnePair),
};

async function readBinary(bytes: Buffer, keyring: Keyring): Promise<Parsed> {
  checkSize(bytes);
  const text = bytes.toString();
  const plain = isEncryptedJson(text) ? await decryptBinary(text, keyring) : undefined;
  if (plain === undefined && holdsCiphertext(text))
    throw new FileError(
      'was not encrypted whole; set its format, or encrypt it with --input-type binary --output-type binary',
    );
  const content = plain ?? bytes;
  return { encrypted: plain !== undefined, pairs: content.length > 0 ? [{ key: '', ...valueOfBytes(content) }] : [] };
}

function asOnePair({ text, encrypted }: Plain): Parsed {
  return { encrypted, pairs: [{ key: '', value: text }] };
}

export function holdsCiphertext(value: string): boolean {
  return value.includes('ENC[AES256_GCM,');
}

function refuseCiphertext(pairs: readonly Pair[]): void {
  const sealed = pairs.find(({ value }) => holdsCiphertext(value));
  if (sealed === undefined) return;
  throw new FileError(
    'the value is still SOPS ciphertext: its metadata is lost, or it was encrypted twice',
    sealed.line,
  );
}
