import { hash } from 'node:crypto';
import type { DatabaseState } from '../api/database-state.ts';
import type { Keys } from '../api/key-names.ts';
import type { InstanceSpec } from '../api/supabase-instance.ts';
import { firstState } from '../database/database-spec.ts';
import type { InstanceContext } from '../operator/context.ts';
import { projectSettingsOf, type ProjectSettings } from '../settings.ts';
import { layOut } from '../stack/layout.ts';
import { projectOf, type Contents, type Project } from '../stack/project.ts';

type Digests = Record<string, Record<string, string>>;

/**
 * All that a project's objects follow from, apart from the operator's code. Each part has a form that later versions
 * must go on reading anyway, so any of them can render the inputs that an earlier one stored.
 */
export interface Inputs {
  spec: InstanceSpec;
  settings: ProjectSettings;
  keys: Keys;
  state: DatabaseState;
  /** The user's Secrets and ConfigMaps, with a digest in place of each value. They can be large. */
  referenced: Record<keyof Contents, Digests>;
  functionSecrets: string[];
  databaseOnly: boolean;
}

function digestsOf(objects: Contents[keyof Contents]): Digests {
  const digested = (content: Record<string, string>): Record<string, string> =>
    Object.fromEntries(Object.entries(content).map(([key, value]) => [key, hash('sha256', value)]));
  return Object.fromEntries([...objects].map(([name, content]) => [name, digested(content)]));
}

export function inputsOf({ instance, operator }: InstanceContext, project: Project, databaseOnly: boolean): Inputs {
  const { keys, state, referenced, functionSecrets, paused } = project;
  return {
    // The services are also stopped while their data is replaced.
    spec: paused ? { ...instance.spec, paused } : instance.spec,
    settings: projectSettingsOf(operator.settings),
    keys,
    // Only these reach the stack. The rest changes with every failover.
    state: { ...firstState({ chartVersion: state.chartVersion, image: state.image }), restore: state.restore },
    referenced: { Secret: digestsOf(referenced.Secret), ConfigMap: digestsOf(referenced.ConfigMap) },
    functionSecrets,
    databaseOnly,
  };
}

/** What an earlier version did not store, such as a key or a setting that it did not have, counts as unchanged. */
export function completed(stored: Partial<Inputs>, now: Inputs): Inputs {
  return {
    ...now,
    ...stored,
    settings: { ...now.settings, ...stored.settings },
    keys: { ...now.keys, ...stored.keys },
  };
}

/** For comparing only: it has the digests where the user's values should be. */
export function projectFrom({ operator }: InstanceContext, { adopted }: Project, inputs: Inputs): Project {
  const { spec, settings, state, referenced } = inputs;
  const layout = layOut(spec, { ...operator.settings, ...settings }, state.restore?.hosts);
  const contents = {
    Secret: new Map(Object.entries(referenced.Secret)),
    ConfigMap: new Map(Object.entries(referenced.ConfigMap)),
  };
  return projectOf(spec, layout, { ...inputs, record: { rotations: {}, adopted } }, contents);
}
