import { join } from 'node:path';
import cookie from '@fastify/cookie';
import { Module, type DynamicModule } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import { mostZoneFileBytes } from '@trimtab/console-core';
import { nestLogger } from '@trimtab/controller-host';
import { InputPipe } from '@trimtab/http-api/input-pipe';
import type { Logger } from '@trimtab/reconcile-kit';
import sirv from 'sirv';
import { DnsController } from './dns/dns.controller.ts';
import { FailureFilter } from './failures.ts';
import { ObjectsController } from './kubernetes/objects.controller.ts';
import { ProjectsController } from './kubernetes/projects.controller.ts';
import { serveWatches } from './kubernetes/watch-sockets.ts';
import { protectiveHeaders, refusalOf } from './other-sites.ts';
import { LoginController } from './sessions/login.controller.ts';
import { Logins } from './sessions/logins.ts';
import { SessionController } from './sessions/session.controller.ts';
import type { Settings } from './settings.ts';

/** A zone file travels in base64, which is a third longer. */
const bodyLimit = 1.5 * mostZoneFileBytes;

@Module({ controllers: [LoginController, SessionController, ObjectsController, ProjectsController, DnsController] })
class ConsoleModule {}

/** Every path that names no file is a view, and gets the page. The build puts a hash into the name of each asset. */
function pageFiles(): ReturnType<typeof sirv> {
  return sirv(join(import.meta.dirname, 'page'), {
    single: true,
    // A zone's name has dots, by which sirv would take the path for a file's.
    ignores: false,
    gzip: true,
    brotli: true,
    setHeaders: (response, path) =>
      response.setHeader('cache-control', path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache'),
  });
}

export async function createServer(settings: Settings, logins: Logins, log: Logger): Promise<NestFastifyApplication> {
  // A chat program that asks for the head of a link must not use it up.
  const adapter = new FastifyAdapter({ requestTimeout: 60_000, exposeHeadRoutes: false });
  const fastify = adapter.getInstance();
  fastify.removeAllContentTypeParsers();
  fastify.addContentTypeParser('*', (_request, unread, done) => done(null, unread));
  fastify.addHook('onRequest', async (request, reply) => {
    reply.raw.setHeaders(protectiveHeaders);
    const message = refusalOf(request.raw, settings, request.routeOptions.url?.startsWith('/api/') === true);
    if (message) await reply.code(403).send({ code: 403, message });
  });
  for (const probe of ['/healthz', '/readyz']) fastify.get(probe, () => 'ok');
  const page = pageFiles();
  fastify.get('/*', (request, reply) => {
    if (request.url.startsWith('/api/')) reply.callNotFound();
    else page(request.raw, reply.hijack().raw);
  });
  serveWatches(fastify.server, settings, logins.sessions);

  const module: DynamicModule = { module: ConsoleModule, providers: [{ provide: Logins, useValue: logins }] };
  const options = { logger: nestLogger(log), bodyParser: false, abortOnError: false };
  const server = await NestFactory.create<NestFastifyApplication>(module, adapter, options);
  await server.register(cookie);
  return server.useGlobalPipes(new InputPipe(bodyLimit)).useGlobalFilters(new FailureFilter(logins, log));
}
