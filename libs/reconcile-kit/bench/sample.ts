import { z } from 'zod';
import { defineResource, type Condition, type KubeObject, type ObjectOf } from '../src/index.ts';

export const Sample = defineResource({
  group: 'bench.example',
  version: 'v1',
  kind: 'Sample',
  plural: 'samples',
  spec: z.object({ text: z.string() }),
});

export type Sample = ObjectOf<typeof Sample>;

/** The kit's default, which the other contenders are given too. */
export const concurrency = 16;
export const sampleText = 'x'.repeat(300);

export interface Child {
  apiVersion: string;
  kind: string;
  metadata: Pick<KubeObject['metadata'], 'name' | 'namespace' | 'ownerReferences'>;
  data: Record<string, string>;
}

/** What a controller without the kit writes for one object: a child, and then a status. */
export function writesFor({ metadata, spec }: Sample): { child: Child; status: { conditions: Condition[] } } {
  const { name, namespace, uid, generation } = metadata;
  const ownerReferences = [{ apiVersion: Sample.apiVersion, kind: Sample.kind, name, uid, controller: true }];
  const ready = { type: 'Ready', status: 'True', reason: 'Succeeded', observedGeneration: generation } as const;
  return {
    child: { apiVersion: 'v1', kind: 'ConfigMap', metadata: { name, namespace, ownerReferences }, data: spec },
    status: { conditions: [{ ...ready, lastTransitionTime: new Date().toISOString() }] },
  };
}
