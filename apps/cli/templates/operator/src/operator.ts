import { kinds, Manager, type ManagerOptions } from '@trimtab/reconcile-kit';
import { reconcile } from './reconcile.ts';
import { resource } from './resource.ts';

/**
 * One replica, not yet started. The program, the tests and the RBAC rules all come from here. The rules follow from
 * `kind`, `owns` and each `manager.informer`. Declare a call of your own to `run.client` with `manager.needs`.
 */
export function createManager(options: Partial<ManagerOptions>): Manager {
  const manager = new Manager({ name: 'widget-operator', ...options });
  manager.control({ kind: resource, owns: [kinds.ConfigMap], reconcile });
  return manager;
}
