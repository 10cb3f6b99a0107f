import type { Dispatcher } from 'undici';
import { abandonOnAbort } from '../time/waiting.ts';

interface Refusal {
  statusCode: number;
  headers: Dispatcher.ResponseData['headers'];
  text: string;
}

type Answer<Body> = { body: Body } | Refusal;

/**
 * One request and its answer. It rejects as soon as `signal` aborts, although undici notices an abort only once the
 * request has a connection, which a dead link never gives it.
 */
export type Exchange<Body> = (
  dispatcher: Dispatcher,
  options: Dispatcher.DispatchOptions,
  signal: AbortSignal,
) => Promise<Answer<Body>>;

/** For a watch, whose body is read as it comes. */
export const streamed: Exchange<AsyncIterable<string>> = async (dispatcher, options, signal) => {
  const { statusCode, headers, body } = await abandonOnAbort(dispatcher.request({ ...options, signal }), signal);
  return statusCode < 300 ? { body: body.setEncoding('utf8') } : { statusCode, headers, text: await body.text() };
};

/** For all other calls. `dispatcher.request` would make a stream for each, which costs more CPU time than a run's own work. */
export const buffered: Exchange<string> = (dispatcher, options, signal) => {
  const { promise, resolve, reject } = Promise.withResolvers<Answer<string>>();
  const chunks: Buffer[] = [];
  let head: Omit<Refusal, 'text'> = { statusCode: 0, headers: {} };
  let started: Dispatcher.DispatchController | undefined;
  const abort = (): void => {
    reject(signal.reason);
    started?.abort(signal.reason as Error);
  };
  signal.addEventListener('abort', abort);
  dispatcher.dispatch(options, {
    onRequestStart(controller) {
      started = controller;
      // A request that waited for a connection must not leave after its caller has lost the right to send it.
      if (signal.aborted) abort();
    },
    onResponseStart: (_, statusCode, headers) => void (head = { statusCode, headers }),
    onResponseData: (_, chunk) => void chunks.push(chunk),
    onResponseEnd() {
      signal.removeEventListener('abort', abort);
      const text = Buffer.concat(chunks).toString();
      resolve(head.statusCode < 300 ? { body: text } : { ...head, text });
    },
    onResponseError(_, error) {
      signal.removeEventListener('abort', abort);
      reject(error);
    },
  });
  return promise;
};
