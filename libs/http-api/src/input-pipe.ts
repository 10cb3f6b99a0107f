import type { IncomingMessage } from 'node:http';
import {
  BadRequestException,
  PayloadTooLargeException,
  StandardSchemaValidationPipe,
  type ArgumentMetadata,
} from '@nestjs/common';
import { getRawBody, type RawBodyError } from 'raw-body';

const mostProblemsShown = 5;

async function readJson(body: IncomingMessage | undefined, limit: number): Promise<unknown> {
  try {
    const bytes = body && (await getRawBody(body, { limit, length: body.headers['content-length'] }));
    return JSON.parse(new TextDecoder().decode(bytes));
  } catch (error) {
    // The rest is thrown away as it comes. Cut off, its sender would see a reset in place of the answer.
    body?.resume();
    throw (error as RawBodyError).type === 'entity.too.large'
      ? new PayloadTooLargeException(`a request body has at most ${limit} bytes`)
      : new BadRequestException('invalid request body');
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
    return super.transform((await readJson(value as IncomingMessage | undefined, this.#bodyLimit)) as T, metadata);
  }
}
