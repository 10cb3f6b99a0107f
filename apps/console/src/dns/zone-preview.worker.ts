// Reads one zone file. That can take seconds and much memory, so it has a thread of its own, with limits.
import { parentPort, workerData } from 'node:worker_threads';
import { convert } from '@trimtab/zone-data/files/manifests';
import { readUploadedZone } from '@trimtab/zone-data/files/zone-file';
import { attempt, InvalidData } from '@trimtab/zone-data/names';
import type { Upload } from './zone-preview.ts';

const { fileName, content, zoneName } = workerData as Upload;
const result = attempt(() => {
  const file = readUploadedZone(fileName, Buffer.from(content, 'base64'), zoneName);
  const { manifests, leftOut } = convert(file, {});
  const zone = manifests.pop();
  return { zone, records: manifests, leftOut: [...file.leftOut, ...leftOut], warnings: file.warnings };
});
parentPort?.postMessage(
  result instanceof InvalidData ? result.message.replace('Give the name with --zone', 'Fill in the zone name') : result,
);
