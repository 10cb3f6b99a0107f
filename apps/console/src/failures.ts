import { HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import { messageOf, type Logger } from '@trimtab/reconcile-kit';
import type { FastifyReply } from 'fastify';
import { statusOf } from './kubernetes/status.ts';
import type { Logins } from './sessions/logins.ts';

/** Every failure is answered in the form of Kubernetes' own Status, so that the page has one form to read. */
export class FailureFilter implements ExceptionFilter {
  readonly #logins: Logins;
  readonly #log: Logger;

  constructor(logins: Logins, log: Logger) {
    this.#logins = logins;
    this.#log = log;
  }

  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const { raw, routeOptions } = reply.request;
    let status =
      error instanceof HttpException
        ? { code: error.getStatus(), message: error.message }
        : statusOf(error, this.#logins.sessions.of(raw));
    if (!status) {
      // The route, since a URL may hold the code of a login.
      this.#log.error({ route: routeOptions.url, cause: messageOf(error) }, 'a request failed');
      status = { code: 500, message: "The console has failed. Its server's log has the cause." };
    }
    void reply.code(status.code).type('application/json').send(status);
  }
}
