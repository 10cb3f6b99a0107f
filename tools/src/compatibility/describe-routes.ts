import type { OpenAPIObject } from '@nestjs/swagger';
import type { Description } from './breaks.ts';
import { essentials, type Schema } from './schemas.ts';

interface Message {
  content?: Record<string, { schema?: Schema }>;
}

interface Operation {
  parameters?: { name: string; in: string; required?: boolean; schema?: Schema }[];
  requestBody?: Message;
  responses: Record<string, Message>;
}

/** Puts each shared schema in the place of the references to it. */
function resolved<T>(part: T, document: OpenAPIObject): T {
  return JSON.parse(JSON.stringify(part), (_key, value: { $ref?: string } | null) => {
    const name = value?.$ref?.split('/').at(-1);
    return name === undefined ? value : resolved(document.components?.schemas?.[name], document);
  }) as T;
}

const schemaIn = ({ content = {} }: Message = {}): Schema => essentials(Object.values(content)[0]?.schema ?? {});

function describeOperation({ parameters = [], requestBody, responses }: Operation): Description {
  const inQuery = parameters.filter((parameter) => parameter.in === 'query');
  const query = {
    properties: Object.fromEntries(inQuery.map(({ name, schema = {} }) => [name, schema])),
    required: inQuery.filter(({ required }) => required).map(({ name }) => name),
  };
  const answers = Object.entries(responses).map(([code, answer]) => [code, { gives: schemaIn(answer) }] as const);
  return {
    query: { takes: essentials(query) },
    body: { takes: schemaIn(requestBody) },
    ...Object.fromEntries(answers),
  };
}

/** Each operation by its method and path. A path's parameters lose their names, which no caller sends. */
export function describeOpenApi(document: OpenAPIObject): Description {
  const paths = resolved(document.paths, document) as Record<string, Record<string, Operation>>;
  const routes = Object.entries(paths).flatMap(([path, operations]) =>
    Object.entries(operations).map(
      ([method, operation]) =>
        [`${method.toUpperCase()} ${path.replaceAll(/\{\w+\}/g, '{}')}`, describeOperation(operation)] as const,
    ),
  );
  return Object.fromEntries(routes);
}
