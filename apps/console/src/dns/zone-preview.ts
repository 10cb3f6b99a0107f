import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { HttpException, UnprocessableEntityException } from '@nestjs/common';
import type { ZonePreview } from '@trimtab/console-core';
import pLimit from 'p-limit';

export interface Upload {
  fileName: string;
  /** In base64, since a zone file is bytes. */
  content: string;
  zoneName?: string | undefined;
}

const oneAtATime = pLimit(1);
const inLine = new Set<string>();
const longestLine = 10;

async function readInWorker(workerData: Upload): Promise<ZonePreview> {
  const options = { workerData, resourceLimits: { maxOldGenerationSizeMb: 256 } };
  const worker = new Worker(join(import.meta.dirname, 'zone-preview.worker.js'), options);
  const [result] = (await once(worker, 'message').catch((error: unknown) => {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    return ['This zone is too large for the console. Use `trimtab import zone`.'];
  })) as [ZonePreview | string];
  if (typeof result === 'string') throw new UnprocessableEntityException(result);
  return result;
}

/** Each user has one place in the line. */
export function previewZone(user: string, upload: Upload): Promise<ZonePreview> {
  if (inLine.has(user) || inLine.size >= longestLine)
    throw new HttpException('Other zone files are being read. Try again in a moment.', 429);
  inLine.add(user);
  return oneAtATime(readInWorker, upload).finally(() => inLine.delete(user));
}
