import type { INestApplication } from '@nestjs/common';
import { DocumentBuilder, SwaggerModule, type OpenAPIObject } from '@nestjs/swagger';
import { underBothPrefixes } from './routes.ts';

function describe(server: INestApplication): OpenAPIObject {
  const about = new DocumentBuilder()
    .setTitle('Trimtab supabase-operator')
    .setDescription("SupaControl's API. Each path under `/api/v1` is also served under `/api`.")
    .setVersion('v1')
    .addBearerAuth({ type: 'http', description: 'A Kubernetes token, a login token or an API key' })
    .build();
  const document = SwaggerModule.createDocument(server, about, { operationIdFactory: (_controller, method) => method });
  // An operation's id must be unique, so the second prefix is left out.
  const paths = Object.entries(document.paths).filter(([path]) => !/^\/api\/(?!v1\/)/.test(path));
  return { ...document, paths: Object.fromEntries(paths) };
}

/** The document is made on first request, from the controllers and their schemas. */
export function serveOpenApi(server: INestApplication): void {
  let document: OpenAPIObject | undefined;
  for (const path of underBothPrefixes('openapi.json')) {
    server.getHttpAdapter().get(`/${path}`, () => (document ??= describe(server)));
  }
}
