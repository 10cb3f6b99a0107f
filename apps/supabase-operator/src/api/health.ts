import type { ComponentName } from './components.ts';

export interface Health {
  component: ComponentName | 'replicas';
  /** Of the database. */
  member?: number | undefined;
  /** `failing` will not pass by waiting alone, as far as can be seen. */
  state: 'ready' | 'starting' | 'failing';
  reason: string;
  message: string;
}
