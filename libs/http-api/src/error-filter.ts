import { HttpException, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import { messageOf, traceFields, type Logger } from '@trimtab/reconcile-kit';
import type { FastifyReply } from 'fastify';
import { RetryLater } from './protocol.ts';

/** Every failure becomes `{"message": ...}`. An unexpected one may quote a backend, so only the log has its cause. */
export class ErrorFilter implements ExceptionFilter {
  readonly #log: Logger;

  constructor(log: Logger) {
    this.#log = log;
  }

  catch(error: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>().type('application/json; charset=utf-8');
    const { id, routeOptions } = reply.request;
    if (!(error instanceof HttpException)) {
      const fields = { requestId: id, route: routeOptions.url, cause: messageOf(error), ...traceFields() };
      this.#log.error(fields, 'a request failed');
      void reply.code(500).send({ message: `internal error: the server's log has the cause, under request ${id}` });
      return;
    }
    const status = error.getStatus();
    if (status === 401) void reply.header('www-authenticate', 'Bearer');
    if (error instanceof RetryLater) void reply.header('retry-after', error.seconds);
    void reply.code(status).send({ message: error.message });
  }
}
