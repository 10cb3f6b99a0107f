import { BadRequestException, StandardSchemaValidationPipe, type ArgumentMetadata } from '@nestjs/common';

const mostProblemsShown = 5;

function parseBody(body: unknown): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(body as Buffer | undefined));
  } catch {
    throw new BadRequestException('invalid request body');
  }
}

/**
 * Checks a parameter against its `schema`. A body arrives here as bytes, so that none is parsed before the guards
 * have admitted its sender. It is JSON whatever its content type says, since `curl -d` calls everything a form.
 */
export class InputPipe extends StandardSchemaValidationPipe {
  constructor() {
    super({
      exceptionFactory(issues) {
        const problems = new Set(issues.slice(0, mostProblemsShown).map(({ message }) => message));
        return new BadRequestException([...problems].join('; '));
      },
    });
  }

  override transform<T>(value: T, metadata: ArgumentMetadata): Promise<T> {
    return super.transform(metadata.type === 'body' ? (parseBody(value) as T) : value, metadata);
  }
}
