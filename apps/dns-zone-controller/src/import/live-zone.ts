// A zone as a running server has it.
import { lookup } from 'node:dns/promises';
import { readFileSync } from 'node:fs';
import { messageOf } from '@trimtab/reconcile-kit';
import { parseZoneText, type ZoneFile } from '@trimtab/zone-data/files/zone-file';
import { attempt, InvalidData, type DomainName } from '@trimtab/zone-data/names';
import { spell } from '@trimtab/zone-data/rdata/rdata';
import { escape } from '@trimtab/zone-data/rdata/tokens';
import { mnemonicOf } from '@trimtab/zone-data/rdata/types';
import { parseServer, transfer, type Server } from '../hidden-primary/tcp-client.ts';
import { parseTsigKey, type TsigKey } from '../hidden-primary/tsig.ts';

export function failed(what: string): (error: unknown) => never {
  return (error) => {
    throw new InvalidData(`${what}: ${messageOf(error)}`);
  };
}

/** Takes a host name too, with or without `:PORT`. */
export async function findServer(text: string): Promise<Server> {
  const given = attempt(() => parseServer(text));
  if (!(given instanceof InvalidData)) return given;
  const [, host = '', port = '53'] = /^([\w.-]*[a-z][\w.-]*)(?::(\d+))?$/i.exec(text) ?? [];
  if (host === '') throw given;
  const { address } = await lookup(host).catch(failed(`cannot find ${host}`));
  return parseServer(`${address} port ${port}`);
}

/** Reads a file as `tsig-keygen` writes it. */
export function readKeyFile(path: string): TsigKey {
  try {
    const text = readFileSync(path, 'utf8');
    const value = (word: string): string | undefined =>
      new RegExp(String.raw`\b${word}\s+"?([^\s";{]+)`).exec(text)?.[1];
    return parseTsigKey(value('key'), value('algorithm'), value('secret'));
  } catch (error) {
    return failed(`cannot use the key in ${path}`)(error);
  }
}

export async function transferZone(from: string, zone: DomainName, key: TsigKey | undefined): Promise<ZoneFile> {
  const records = await transfer(await findServer(from), zone, key).catch(failed('the transfer failed'));
  const lines = records.map(
    ({ owner, code, ttl, rdata }) =>
      `${escape(Buffer.from(owner), /["\\;()@$ ]/g)}. ${ttl} IN ${mnemonicOf(code)} ${spell(code, rdata)}`,
  );
  return parseZoneText(`the transfer from ${from}`, lines.join('\n'), zone);
}
