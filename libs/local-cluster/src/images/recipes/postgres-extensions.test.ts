import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, jest, test } from '@jest/globals';
import { extensionsLayer } from './postgres-extensions.ts';

const cache = mkdtempSync(join(tmpdir(), 'trimtab-extensions-'));
afterAll(() => rmSync(cache, { recursive: true }));

test("without Debian's packages the image keeps its other extensions, and a warning gives the cause", async () => {
  mkdirSync(join(cache, 'work'));
  writeFileSync(join(cache, 'apt-get'), '#!/bin/sh\necho "E: no network" >&2; exit 100', { mode: 0o755 });
  const path = jest.replaceProperty(process.env, 'PATH', cache);
  const warn = jest.spyOn(process, 'emitWarning').mockImplementation(() => undefined);

  const layer = await extensionsLayer(cache).finally(() => path.restore());

  expect(warn.mock.calls).toEqual([['The local Postgres has no pg_cron or wal2json: E: no network']]);
  expect(layer.files!['/opt/toolchain/share/extension/vector.control']).toContain('trusted = true');
  expect(JSON.stringify(layer)).not.toContain('pg_cron');
  // Nothing is kept that a later build would take for a finished download.
  expect(readdirSync(cache, { recursive: true }).sort()).toEqual(['apt-get', 'work']);
});
