import type { Selection } from '../client/client.ts';
import type { ControllerOptions } from '../reconcile/contract.ts';
import { kinds } from '../resources/built-in.ts';
import { isResourceDefinition } from '../resources/define-resource.ts';
import type { KindNames } from '../resources/kind.ts';
import type { KubeObject } from '../resources/objects.ts';
import type { Need } from './rights.ts';

/** An informer reports a refusal by itself, and an optional one must report none. */
export function informerNeed(kind: KindNames, { namespace, fieldSelector = '' }: Selection): Need {
  // RBAC takes a list or a watch that selects one name as a request for that object.
  const name = /^metadata\.name==?([^,]+)$/.exec(fieldSelector)?.[1];
  return [kind, ['list', 'watch'], { namespace, names: name === undefined ? undefined : [name], check: 'never' }];
}

/**
 * The same under each kind of scaling, since a rollout may change that while both kinds run. The election reports a
 * refusal by itself.
 */
export function electionNeed(namespace: string): Need {
  return [kinds.Lease, ['get', 'create', 'update', 'patch', 'delete'], { namespace, check: 'never' }];
}

/** What the kit does for a controller, apart from filling its caches. */
export function controllerNeeds<T extends KubeObject>(options: ControllerOptions<T>): Need[] {
  const { kind, namespace, owns = [], finalizer, obsoleteFinalizers = [] } = options;
  const [always, seldom] = [{ namespace }, { namespace, check: 'whenRefused' }] as const;
  const keepsStatus = isResourceDefinition(kind);
  // Events about a cluster-scoped object go to the namespace `default`.
  const ofEvents = { namespace: kind.namespaced ? namespace : 'default' };
  const needs: Need[] = [
    // After a conflict, and at a checkpoint.
    [kind, ['get'], seldom],
    // A controller does all its work without Events, and each one that is refused is logged.
    [kinds.Event, ['create', 'patch'], { ...ofEvents, check: 'never' }],
  ];
  if (keepsStatus) needs.push([kind, ['update'], { ...always, subresource: 'status' }]);
  if (options.shardCache === true || (finalizer && !finalizer.isNeeded)) needs.push([kind, ['patch'], always]);
  else if (finalizer || obsoleteFinalizers.length > 0) needs.push([kind, ['patch'], seldom]);
  for (const child of owns) {
    // A controller of all namespaces is often allowed to write in only some. The others' objects show the refusal.
    if (namespace === undefined && child.namespaced) {
      needs.push([child, ['get', 'create', 'patch', 'delete'], { check: 'never' }]);
    } else {
      // A server-side apply is a `patch`, and also a `create` if the object is new.
      needs.push([child, ['create', 'patch'], always], [child, ['get', 'delete'], seldom]);
    }
  }
  return needs;
}
