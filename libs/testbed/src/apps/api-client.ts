import type { RunningApp } from './start-app.ts';

export interface ApiCall {
  token?: string | undefined;
  /** Text is sent as it is, and anything else as JSON. */
  body?: unknown;
  headers?: Record<string, string>;
}

export interface ApiAnswer {
  status: number;
  headers: Headers;
  /** Parsed, if it is JSON. */
  body: unknown;
}

/** Where a replica that was started with `SERVER_PORT=0` serves its API. */
export function apiUrlOf({ logs }: RunningApp): string {
  const address = logs.find(({ msg }) => msg === 'serving the API')?.address;
  if (typeof address !== 'string') throw new Error('This replica serves no API. Start it with SERVER_PORT=0.');
  return address;
}

/** `route` is a method and a path, as in `GET /healthz`. */
export async function callApi(replica: RunningApp, route: string, call: ApiCall = {}): Promise<ApiAnswer> {
  const [method, path = ''] = route.split(' ');
  const { token, body } = call;
  const response = await fetch(apiUrlOf(replica) + path, {
    method,
    headers: {
      'content-type': 'application/json',
      ...(token && { authorization: `Bearer ${token}` }),
      ...call.headers,
    },
    body: typeof body === 'string' || body === undefined ? body : JSON.stringify(body),
  });
  const { status, headers } = response;
  return {
    status,
    headers,
    body: await (headers.get('content-type')?.includes('json') ? response.json() : response.text()),
  };
}
