import type { IncomingMessage } from 'node:http';
import {
  BadRequestException,
  PayloadTooLargeException,
  StandardSchemaValidationPipe,
  type ArgumentMetadata,
} from '@nestjs/common';
import { getRawBody, type RawBodyError } from 'raw-body';
import { exceededJsonLimit } from './json-limits.ts';

const mostProblemsShown = 5;

async function readBytes(body: IncomingMessage | undefined, limit: number): Promise<Uint8Array> {
  try {
    return body ? await getRawBody(body, { limit, length: body.headers['content-length'] }) : new Uint8Array();
  } catch (error) {
    // The rest is thrown away as it comes. Cut off, its sender would see a reset in place of the answer.
    body?.resume();
    throw (error as RawBodyError).type === 'entity.too.large'
      ? new PayloadTooLargeException(`a request body has at most ${limit} bytes`)
      : new BadRequestException('invalid request body');
  }
}

function parseJson(bytes: Uint8Array): unknown {
  const exceeded = exceededJsonLimit(bytes);
  if (exceeded !== undefined) throw new BadRequestException(`a request body has ${exceeded}`);
  try {
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch {
    throw new BadRequestException('invalid request body');
  }
}

/**
 * Checks a parameter against its `schema`. A body arrives here unread, so that it takes no memory until the guards have
 * admitted its sender. It is JSON whatever its content type says, since `curl -d` calls everything a form.
 */
export class InputPipe extends StandardSchemaValidationPipe {
  readonly #bodyLimit: number;

  constructor(bodyLimit: number) {
    super({
      exceptionFactory(issues) {
        const problems = new Set(issues.slice(0, mostProblemsShown).map(({ message }) => message));
        return new BadRequestException([...problems].join('; '));
      },
    });
    this.#bodyLimit = bodyLimit;
  }

  override async transform<T>(value: T, metadata: ArgumentMetadata): Promise<T> {
    if (metadata.type !== 'body') return super.transform(value, metadata);
    const bytes = await readBytes(value as IncomingMessage | undefined, this.#bodyLimit);
    return super.transform(parseJson(bytes) as T, metadata);
  }
}
