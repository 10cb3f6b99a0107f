import type { ObjectRef } from '@trimtab/reconcile-kit';
import { execa } from 'execa';
import { UserError } from './terminal.ts';

export interface Forward {
  /** Such as `127.0.0.1:40123`. */
  address: string;
  /** Resolves when kubectl ends, as it does when the pod goes away. */
  ended: Promise<unknown>;
}

/** Serves a port of a Service or a pod on loopback, until the signal. It needs no Ingress or DNS. */
export async function forward(
  kubeconfig: string,
  target: ObjectRef & { kind: 'service' | 'pod'; port: number | string },
  signal: AbortSignal,
  { detached = false } = {},
): Promise<Forward> {
  const { kind, namespace = '', name, port } = target;
  const args = ['port-forward', '--address=127.0.0.1', `--namespace=${namespace}`, `${kind}/${name}`, `:${port}`];
  const options = { env: { KUBECONFIG: kubeconfig }, cancelSignal: signal, reject: false, detached };
  const kubectl = execa('kubectl', args, options);
  const address = new Promise<string>((resolve) => {
    kubectl.stdout.on('data', (chunk: Buffer) => {
      const found = /127\.0\.0\.1:\d+/.exec(chunk.toString());
      if (found) resolve(found[0]);
    });
  });
  const first = await Promise.race([address, kubectl]);
  if (typeof first !== 'string') throw new UserError(`Cannot reach the ${kind} ${name}: ${first.stderr}`);
  return { address: first, ended: kubectl };
}
