import 'reflect-metadata';
import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { nestLogger } from '@trimtab/controller-host';
import type { Manager } from '@trimtab/reconcile-kit';
import type { ApiOptions } from './api-options.ts';
import { ErrorFilter } from './error-filter.ts';
import { InputPipe } from './input-pipe.ts';
import { observeRequests } from './observe-requests.ts';

/** A caller's own id is kept, so that both sides log the same one. */
function requestId({ headers }: Pick<IncomingMessage, 'headers'>): string {
  const given = headers['x-request-id'];
  return typeof given === 'string' && /^[\w.:-]{1,128}$/.test(given) ? given : randomUUID();
}

export async function createServer(
  manager: Manager,
  options: ApiOptions,
  trustProxy: string[],
): Promise<NestFastifyApplication> {
  const adapter = new FastifyAdapter({
    requestTimeout: 30_000,
    routerOptions: { maxParamLength: 1024, ignoreTrailingSlash: true },
    genReqId: requestId,
    trustProxy,
  });
  const fastify = adapter.getInstance();
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', (_request, unread, done) => done(null, unread));
  observeRequests(fastify, manager, options.metricPrefix);

  const { module, configure } = await options.load();
  const server = await NestFactory.create<NestFastifyApplication>(module, adapter, {
    logger: nestLogger(manager.log),
    bodyParser: false,
    abortOnError: false,
  });
  server.useGlobalPipes(new InputPipe(options.bodyLimit)).useGlobalFilters(new ErrorFilter(manager.log));
  configure?.(server);
  return server.init();
}
