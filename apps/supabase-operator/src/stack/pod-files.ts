import { readFileSync } from 'node:fs';
import { join } from 'node:path';

/**
 * The text of a program that runs in a pod, from the folder `pod-files` beside the module that asks for it.
 * The build copies all such folders into one beside the bundle, so no two of their files may have the same name.
 */
export function podFile({ dirname }: ImportMeta, name: string): string {
  return readFileSync(join(dirname, 'pod-files', name), 'utf8');
}
