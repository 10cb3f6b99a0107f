import { hash } from 'node:crypto';
import { keyOf, type ObjectRef } from '@trimtab/reconcile-kit';

/** Long enough that nobody finds a namespace whose project gets another's name. */
const suffixLength = 12;

/**
 * Names the instance, its namespace and its default hosts. It does not depend on the project's uid, so a project that
 * is made again from its last backup gets the same keys and hosts.
 */
export function instanceNameFor(project: ObjectRef): string {
  const digits = BigInt(`0x${hash('sha256', keyOf(project))}`).toString(36);
  return `${project.name}-${digits.slice(-suffixLength)}`;
}

const defaultHost = new RegExp(`^[^.]+-[a-z0-9]{${suffixLength}}-(api|studio)[.]`);

/** Whether some project, which may not exist yet, could get this host without asking. */
export const isDefaultHost = (host: string): boolean => defaultHost.test(host);

export const secretNameOf = ({ name }: ObjectRef): string => `${name}-supabase`;
