import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, jest, test } from '@jest/globals';
import { databaseToolsFolder } from './database-tools.ts';

const folder = mkdtempSync(join(tmpdir(), 'trimtab-tools-'));
afterAll(() => rmSync(folder, { recursive: true }));

test("says what is missing and what to do when Debian's suite cannot be reached, and keeps nothing", async () => {
  mkdirSync(join(folder, 'bin'));
  writeFileSync(join(folder, 'bin/apt-get'), '#!/bin/sh\necho "E: no network" >&2; exit 100', { mode: 0o755 });
  const path = jest.replaceProperty(process.env, 'PATH', `${folder}/bin:${process.env.PATH}`);

  await expect(databaseToolsFolder(join(folder, 'cache')).finally(() => path.restore())).rejects.toThrow(
    /^Patroni and pgBackRest could not be downloaded from Debian's suite forky: E: no network\n.*TRIMTAB_DEBIAN_MIRROR/,
  );
  const kept = readdirSync(join(folder, 'cache'), { recursive: true });
  expect(kept.sort()).toEqual(['blobs', 'blobs/sha256', 'layers', 'used', 'work']);
});
