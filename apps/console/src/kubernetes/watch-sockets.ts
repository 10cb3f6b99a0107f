// All the watches of one page share a WebSocket. A browser allows a host six plain connections, for all its tabs together.
import type { Server } from 'node:http';
import { builtInKinds, heartbeatMs, trimtabKinds, type WatchMessage, type WatchRequest } from '@trimtab/console-core';
import { labelSelectorSchema } from '@trimtab/reconcile-kit';
import pLimit, { type LimitFunction } from 'p-limit';
import { WebSocketServer, type WebSocket } from 'ws';
import { z } from 'zod';
import { refusalOf } from '../other-sites.ts';
import type { Session, Sessions } from '../sessions/sessions.ts';
import type { Settings } from '../settings.ts';
import { follow } from './follow.ts';
import { objectName } from './names.ts';

/** Each watch is a connection to the API server. A view has up to 25, and those of the last views linger for a while. */
const mostWatchesOfUser = 500;
const mostSocketsOfUser = 50;
/** A list is held whole until it is sent. */
const mostListsOfUser = 12;
/** A page that reads more slowly than changes come is cut off, and starts again from a list. */
const mostUnsentBytesOfUser = 64 * 2 ** 20;

const watchRequest: z.ZodType<WatchRequest> = z.object({
  id: z.int(),
  watch: z
    .object({
      kind: z.enum([...trimtabKinds, ...builtInKinds].map(({ kind }) => kind)),
      namespace: objectName.optional(),
      labelSelector: labelSelectorSchema.optional(),
      fieldSelector: z.string().optional(),
      onlyNeedingAttention: z.boolean().optional(),
    })
    .optional(),
});

interface Usage {
  sockets: Set<WebSocket>;
  watches: number;
  listing: LimitFunction;
}

function attend(socket: WebSocket, session: Session, usage: Usage): void {
  const watches = new Map<number, AbortController>();
  const send = (message: WatchMessage): void => {
    const unsent = usage.sockets.values().reduce((sum, { bufferedAmount }) => sum + bufferedAmount, 0);
    if (unsent > mostUnsentBytesOfUser) socket.terminate();
    else socket.send(JSON.stringify(message));
  };
  function take({ id, watch }: WatchRequest): void {
    watches.get(id)?.abort();
    watches.delete(id);
    if (!watch) return;
    if (usage.watches >= mostWatchesOfUser) {
      send({ id, type: 'failure', code: 429, message: 'Too many views are open. Close some tabs, and reload.' });
      return;
    }
    const ending = new AbortController();
    watches.set(id, ending);
    usage.watches += 1;
    void follow(
      session,
      watch,
      { tell: (news) => send({ id, ...news }), listing: usage.listing },
      ending.signal,
    ).finally(() => (usage.watches -= 1));
  }

  const heartbeat = setInterval(send, heartbeatMs, { type: 'heartbeat' });
  const close = (): void => socket.terminate();
  usage.sockets.add(socket);
  session.ended.addEventListener('abort', close);
  socket.on('error', close);
  socket.on('message', (data: Buffer) => {
    try {
      take(watchRequest.parse(JSON.parse(data.toString())));
    } catch {
      socket.close(1008, 'That is no request for a watch.');
    }
  });
  socket.on('close', () => {
    usage.sockets.delete(socket);
    clearInterval(heartbeat);
    session.ended.removeEventListener('abort', close);
    for (const ending of watches.values()) ending.abort();
  });
}

export function serveWatches(server: Server, settings: Settings, sessions: Sessions): void {
  const sockets = new WebSocketServer({ noServer: true, path: '/api/watches', maxPayload: 16_384 });
  const usages = new Map<string, Usage>();
  server.on('upgrade', (request, stream, head) => {
    stream.on('error', () => stream.destroy());
    const session = refusalOf(request, settings, true) ? undefined : sessions.of(request);
    const usage = (session && usages.get(session.user)) ?? {
      sockets: new Set(),
      watches: 0,
      listing: pLimit(mostListsOfUser),
    };
    if (!session || usage.sockets.size >= mostSocketsOfUser) {
      stream.end('HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n', () => stream.destroy());
      return;
    }
    sockets.handleUpgrade(request, stream, head, (socket) => {
      usages.set(session.user, usage);
      attend(socket, session, usage);
      socket.on('close', () => usage.sockets.size === 0 && usages.delete(session.user));
    });
  });
}
