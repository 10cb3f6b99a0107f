import { describe, expect, test } from '@jest/globals';
import { retry, stalled, wait } from '@trimtab/reconcile-kit';
import {
  ago,
  ahead,
  broken,
  emptied,
  outdated,
  plan,
  primary,
  standby,
  stopped,
  streaming,
  versions,
  unjoined,
  type Situation,
} from '../../test/support/database-facts.ts';

type Case = [behaviour: string, situation: Situation, expected: Record<string, unknown>];

const table = (cases: Case[]) =>
  test.each(cases)('%s', (_, situation, expected) => {
    const { state, ...rest } = plan(situation);
    // Spelt out, so that a case can expect a field to be absent.
    const fields = Object.keys(expected.state ?? {}).map((field) => [field, state[field]]);
    expect({
      replaces: undefined,
      resetsPatroni: undefined,
      fallback: undefined,
      ...rest,
      state: Object.fromEntries(fields),
    }).toMatchObject(expected);
  });

const starting = { name: 'Starting', since: ago(5) } as const;
const noData = { systemIdentifier: undefined, hasServed: undefined };
const switching = (seconds: number, cause: 'promote' | 'roll' = 'promote') =>
  ({ name: 'SwitchingOver', to: 1, cause, isForced: false, since: ago(seconds) }) as const;
const [promote, force] = [{ promote: { member: 1 } }, { promote: { member: 1, force: true } }];
const minor = { ...versions, image: 'supabase/postgres:17.7.1' };
const major = { ...versions, image: 'supabase/postgres:18.1.0' };

describe('starting and stopping', () => {
  table([
    [
      'a converged database stays as it is',
      { members: [primary, streaming] },
      { name: 'Running', reason: undefined, replaces: undefined },
    ],
    [
      'the primary starts alone',
      { members: [broken, stopped], phase: starting },
      { name: 'Starting', actions: 'run keep' },
    ],
    [
      'the replicas follow once it serves',
      { members: [primary, stopped], phase: starting },
      { name: 'Running', actions: 'run run' },
    ],
    [
      'a pod of the earlier template is not the started primary',
      { members: [{ ...primary, isSettled: false }], phase: starting },
      { name: 'Starting' },
    ],
    [
      'the first primary gives the system identifier',
      { members: [primary], phase: starting, state: noData },
      { state: { systemIdentifier: '7', hasServed: true } },
    ],
    [
      'a primary of another system does not',
      { members: [{ ...primary, systemIdentifier: '8' }], phase: starting },
      { name: 'Starting', state: { systemIdentifier: '7' } },
    ],
    [
      'replicas may stand in for a primary that has lost its data',
      { members: [emptied, stopped], phase: starting },
      { actions: 'run run' },
    ],
    [
      'but not if Patroni cannot know whether they are fit',
      { members: [emptied, stopped], phase: starting, patroniKnows: undefined },
      { actions: 'run keep' },
    ],
    [
      'a pause stops the replicas first',
      { members: [primary, streaming], spec: { activity: 'paused' } },
      { name: 'Stopping', actions: 'keep stop' },
    ],
    [
      'and then the primary',
      { members: [primary, stopped], spec: { activity: 'paused' } },
      { name: 'Stopping', actions: 'stop stop' },
    ],
    [
      'and is over when no pod is left',
      { members: [stopped, stopped], spec: { activity: 'paused' } },
      { name: 'Paused', mode: undefined },
    ],
    [
      'a stop that is taken back starts the primary again',
      { members: [stopped, stopped], phase: { name: 'Stopping', cause: 'pause' } },
      { name: 'Starting', actions: 'run keep' },
    ],
    [
      'for the last backup the replicas stop',
      { members: [primary, streaming], spec: { activity: 'closing' } },
      { name: 'Stopping', actions: 'keep stop' },
    ],
    [
      'and the primary restarts in private',
      { members: [primary, stopped], spec: { activity: 'closing' } },
      { name: 'Starting', mode: 'private', actions: 'run stop' },
    ],
    ['a failover is followed', { members: [broken, primary] }, { state: { primary: 1, unverified: [0] } }],
    [
      'a member that calls itself primary without the lock is not',
      { members: [broken, primary], leader: undefined },
      { state: { primary: 0 } },
    ],
    [
      'nor is one that runs other data',
      { members: [broken, { ...primary, systemIdentifier: '8' }] },
      { state: { primary: 0 } },
    ],
    [
      'a primary that is slow to start points to the way out',
      { members: [broken, stopped], phase: { name: 'Starting', since: ago(61) } },
      { reason: 'NoPrimary', actions: 'run keep' },
    ],
  ]);
});

describe('scaling', () => {
  table([
    ['members are added', { members: [primary], postgres: { replicas: 3 } }, { state: { memberNumbers: [0, 1, 2] } }],
    [
      'going from 3 to 2 keeps the healthy replica',
      { members: [primary, broken, streaming], postgres: { replicas: 2 } },
      { state: { memberNumbers: [0, 2], unverified: undefined } },
    ],
    [
      'also before one that runs and does not stream',
      { members: [primary, standby, streaming], postgres: { replicas: 2 } },
      { state: { memberNumbers: [0, 2] } },
    ],
    [
      'the primary is kept, whatever its number',
      { members: [streaming, primary], state: { primary: 1 }, postgres: { replicas: 1 } },
      { state: { memberNumbers: [1] } },
    ],
    [
      'nothing is removed while there is no primary',
      { members: [broken, standby], postgres: { replicas: 1 } },
      { state: { memberNumbers: [0, 1], unverified: [1] } },
    ],
    [
      'a replica that is ahead and not ready stays',
      { members: [primary, ahead], postgres: { replicas: 1 } },
      { state: { memberNumbers: [0, 1], unverified: [1] } },
    ],
    [
      'once it is too broken to say so, it keeps its volume',
      { members: [primary, broken], state: { unverified: [1] }, postgres: { replicas: 1 } },
      { state: { memberNumbers: [0], unverified: [1] } },
    ],
    [
      'streaming clears the doubt',
      { members: [primary, streaming], state: { unverified: [1] } },
      { state: { unverified: undefined } },
    ],
    [
      'and so does the end of the claim',
      {
        members: [primary, { ...stopped, hasClaim: false }],
        state: { memberNumbers: [0], unverified: [1] },
        postgres: { replicas: 1 },
      },
      { state: { unverified: undefined } },
    ],
  ]);
});

describe('promote', () => {
  const handled = { promotion: { member: 1, force: false } };
  table([
    [
      'is a switchover',
      { members: [primary, streaming], postgres: promote },
      { phase: { name: 'SwitchingOver', to: 1, isForced: false }, actions: 'run run' },
    ],
    [
      'waits for a member that does not stream',
      { members: [primary, standby], postgres: promote },
      { name: 'Running', reason: 'Promoting' },
    ],
    [
      'and for one that is not in sync yet',
      { members: [primary, streaming], synchronous: [], postgres: promote },
      { name: 'Running', reason: 'Promoting' },
    ],
    [
      'names a member that does not exist',
      { members: [primary], postgres: promote },
      { name: 'Running', reason: 'PromotionRefused' },
    ],
    [
      'is noted once the member leads',
      { members: [broken, primary], phase: switching(3), postgres: promote },
      { name: 'Running', state: { primary: 1, ...handled } },
    ],
    [
      'does not take the role back after a failover',
      { members: [primary, streaming], state: handled, postgres: promote },
      { name: 'Running', reason: undefined },
    ],
    [
      'acts again on a new value',
      { members: [primary, streaming], state: handled, postgres: force },
      { name: 'SwitchingOver' },
    ],
    [
      'is forgotten when it is removed',
      { members: [primary, streaming], state: handled },
      { state: { promotion: undefined } },
    ],
    [
      'is given up after 90 s',
      { members: [primary, streaming], phase: switching(91), postgres: promote },
      { name: 'Running', state: { promotion: { member: 1, force: false, failed: true } } },
    ],
    [
      'and then never tried again',
      {
        members: [primary, streaming],
        state: { promotion: { ...handled.promotion, failed: true } },
        postgres: promote,
      },
      { name: 'Running' },
    ],
    [
      'can be taken back, and stops no member meanwhile',
      { members: [primary, streaming], phase: switching(3) },
      { name: 'Running', actions: 'run run' },
    ],
    [
      'leaves a primary that is away to Patroni',
      { members: [broken, standby], postgres: promote },
      { name: 'Running' },
    ],
    [
      'with force, does not wait for it',
      { members: [broken, standby], postgres: force },
      { phase: { name: 'SwitchingOver', isForced: true } },
    ],
    [
      'needs no force after the loss of the data',
      { members: [emptied, standby], postgres: promote },
      { phase: { isForced: true } },
    ],
    [
      'unless another has more',
      { members: [emptied, standby, { ...standby, position: 6n }], postgres: promote },
      { reason: 'PromotionRefused' },
    ],
    ['or may have', { members: [emptied, standby, stopped], postgres: promote }, { reason: 'PromotionRefused' }],
    [
      'with force, stops all for a member that is ahead',
      { members: [primary, ahead], postgres: force },
      { phase: { name: 'Stopping', cause: 'promote' }, actions: 'keep stop' },
    ],
    [
      'and starts it as the primary',
      { members: [stopped, stopped], phase: { name: 'Stopping', cause: 'promote' }, postgres: force },
      { name: 'Starting', resetsPatroni: true, actions: 'keep run', state: { primary: 1 } },
    ],
    [
      'or the old one, if it is taken back',
      { members: [stopped, stopped], phase: { name: 'Stopping', cause: 'promote' } },
      { name: 'Starting', resetsPatroni: undefined, actions: 'run keep' },
    ],
    [
      'with force, takes a replica that has not streamed since its start',
      { members: [broken, unjoined], postgres: force },
      { phase: { name: 'SwitchingOver', isForced: true } },
    ],
    [
      'and one whose Postgres does not even answer',
      { members: [broken, broken], postgres: force },
      { phase: { name: 'Stopping', cause: 'promote' } },
    ],
    [
      'but gives a primary that is only starting its time',
      { members: [broken, stopped], phase: starting, postgres: force },
      { name: 'Starting', reason: 'Promoting' },
    ],
    [
      'and no more than that',
      { members: [broken, stopped], phase: { name: 'Starting', since: ago(61) }, postgres: force },
      { phase: { cause: 'promote' } },
    ],
    [
      'with force, has a primary lead that Patroni declines',
      { members: [unjoined, unjoined], postgres: { promote: { member: 0, force: true } } },
      { phase: { name: 'Stopping', cause: 'promote' } },
    ],
    [
      'and leaves alone one that leads',
      { members: [primary, streaming], postgres: { promote: { member: 0, force: true } } },
      { name: 'Running', state: { promotion: { member: 0, force: true } } },
    ],
  ]);
});

describe('a change to the pods', () => {
  const [old, older] = [outdated(primary), outdated(streaming)];
  const draining = { ...primary, isOnCordonedNode: true };
  table([
    ['goes to one replica first', { members: [old, older, older] }, { replaces: [1], actions: 'keep run keep' }],
    [
      'waits for its new pod',
      { members: [old, { ...streaming, isSettled: false }, older] },
      { replaces: undefined, actions: 'keep run keep' },
    ],
    [
      'stops at one that is not healthy',
      { members: [old, broken, older] },
      { replaces: undefined, reason: 'Restarting' },
    ],
    ['does not reach a crashed primary then either', { members: [outdated(broken), broken] }, { replaces: undefined }],
    ['mends a broken replica before all others', { members: [old, older, outdated(broken)] }, { replaces: [2] }],
    ['spares the replica that a failover needs', { members: [outdated(broken), outdated(standby)] }, { replaces: [0] }],
    [
      'switches over before it reaches the primary',
      { members: [old, streaming] },
      { phase: { name: 'SwitchingOver', to: 1, cause: 'roll' }, actions: 'keep run' },
    ],
    [
      'does not repeat a switchover that has just failed',
      { members: [old, streaming], state: { switchoverFailedAt: ago(60) } },
      { name: 'Running', replaces: undefined },
    ],
    ['restarts a lone primary', { members: [old] }, { replaces: [0] }],
    [
      "waits if it is only a newer operator's",
      { members: [{ ...primary, awaitsUpdate: true }] },
      { actions: 'keep', reason: undefined },
    ],
    [
      'a drain is met with a switchover',
      { members: [draining, streaming] },
      { phase: { name: 'SwitchingOver', cause: 'drain' } },
    ],
    [
      'but not onto the same node',
      { members: [draining, { ...streaming, isOnCordonedNode: true }] },
      { name: 'Running' },
    ],
  ]);
});

describe('a minor update', () => {
  const update = (...members: number[]) => ({ update: { ...minor, backup: 'next', members } });
  const pair = [primary, streaming];
  table([
    [
      'waits for its backup',
      { members: pair, spec: minor },
      { reason: 'Updating', replaces: undefined, state: update() },
    ],
    [
      'stops if that fails',
      { members: pair, spec: minor, backup: 'Failed' },
      { reason: 'UpdateBackupFailed', replaces: undefined },
    ],
    [
      'then begins with a replica',
      { members: pair, spec: minor, backup: 'Completed' },
      { replaces: [1], state: update(1) },
    ],
    ['switches over next', { members: pair, spec: minor, state: update(1) }, { name: 'SwitchingOver' }],
    [
      'ends when all run the image',
      { members: pair, spec: minor, state: update(0, 1) },
      { state: { image: minor.image, update: undefined } },
    ],
    [
      'is undone by the old image',
      { members: [primary, outdated(broken)], state: update(1) },
      { replaces: [1], state: { update: undefined } },
    ],
    [
      'with no backup, mends a primary that cannot start',
      { members: [broken], phase: starting, spec: { ...minor, backupBeforeUpdate: false } },
      { state: update(0) },
    ],
    [
      'needs no backup before there is data',
      { members: [broken], phase: starting, spec: minor, state: noData },
      { state: { image: minor.image } },
    ],
    [
      'is refused as a downgrade',
      { members: pair, spec: { image: 'supabase/postgres:15.8.1' } },
      { name: 'Running', reason: 'UpdateRefused' },
    ],
    ['also of the services', { members: pair, spec: { chartVersion: '0.7.2' } }, { reason: 'UpdateRefused' }],
  ]);
});

describe('replacing the data', () => {
  const restore = { id: 'undo', source: { type: 'backup', name: 'nightly' } } as const;
  const upgrade = { ...major, backup: 'next' };
  const filling = (replacement) =>
    ({ phase: { name: 'Filling', replacement, dataGeneration: 1, stoppedAt: ago(9) }, mode: undefined }) as const;
  const restoring = {
    ...filling({ ...restore, ...versions, purpose: 'restore' }),
    members: [broken, stopped],
    spec: { restore },
    state: { primary: 1, fills: 1, lastRestore: { id: 'undo', phase: 'Running' } },
  } as Situation;
  const upgrading = {
    ...filling({ id: 'next', source: { type: 'backup', name: 'next' }, ...major, purpose: 'upgrade' }),
    members: [broken],
    spec: major,
    state: { upgrade },
    backup: 'Completed',
  };
  const securing = {
    members: [primary],
    spec: major,
    state: { upgrade },
    phase: { name: 'Securing' },
    mode: 'private',
  } as Situation;
  const [filled, failure] = [{ systemIdentifier: '9' }, stalled('FillFailed', 'Broken.')];
  const old = {
    ...versions,
    primary: 1,
    memberNumbers: [0, 1],
    systemIdentifier: '7',
    hasServed: true,
    lastRestore: { id: 'undo', phase: 'Running' },
  };
  const fallback = { state: old, filling: restoring.phase } as NonNullable<Situation['fallback']>;
  const untried = {
    members: [broken],
    phase: starting,
    spec: { restore },
    fallback,
    state: { systemIdentifier: '9', dataGeneration: 1, lastRestore: { id: 'undo', phase: 'Completed' } },
  } as Situation;
  const overdue = {
    ...restoring,
    phase: { ...restoring.phase, stoppedAt: ago(901) },
    fill: wait('Filling', 'No node fits.'),
  } as Situation;
  const first = { ...noData, restore: { location: 's3://b/one', postgresVersion: '17', completed: false } };
  table([
    [
      'stops every member first',
      { members: [primary, stopped], spec: { restore } },
      { name: 'Stopping', actions: 'stop stop' },
    ],
    [
      'fills a new claim',
      { members: [stopped, stopped], spec: { restore } },
      {
        phase: { name: 'Filling', dataGeneration: 1 },
        actions: 'run stop',
        state: { systemIdentifier: '7', dataGeneration: undefined },
      },
    ],
    [
      'never one that an earlier attempt has used',
      { members: [stopped], spec: { restore }, state: { fills: 1 } },
      { phase: { dataGeneration: 2 } },
    ],
    [
      'works when the data is lost',
      { members: [{ ...stopped, hasClaim: false }], spec: { restore } },
      { name: 'Filling' },
    ],
    [
      'waits for the source',
      { ...restoring, fill: wait('Filling', 'A Job runs.') },
      { name: 'Filling', reason: 'Restoring' },
    ],
    [
      'starts on the new data',
      { ...restoring, fill: filled },
      {
        name: 'Starting',
        resetsPatroni: true,
        state: {
          systemIdentifier: '9',
          dataGeneration: 1,
          primary: 0,
          memberNumbers: [0],
          lastRestore: { phase: 'Completed' },
        },
      },
    ],
    [
      'returns to the old after a failure',
      { ...restoring, members: [stopped, stopped], fill: failure },
      {
        name: 'Starting',
        resetsPatroni: undefined,
        actions: 'keep run',
        state: { systemIdentifier: '7', dataGeneration: undefined, lastRestore: { phase: 'Failed', error: 'Broken.' } },
      },
    ],
    [
      'and when it is withdrawn',
      { ...restoring, spec: {}, fill: filled },
      { state: { systemIdentifier: '7', lastRestore: { phase: 'Failed' } } },
    ],
    [
      'and when the instance is deleted',
      { ...restoring, spec: { restore, activity: 'closing' } },
      { state: { lastRestore: { phase: 'Failed' } } },
    ],
    [
      'rests while it is paused',
      { ...restoring, spec: { restore, activity: 'paused' } },
      { name: 'Filling', actions: 'stop stop' },
    ],
    [
      'is done once for each request',
      { members: [primary], spec: { restore }, state: { lastRestore: { id: 'undo', phase: 'Failed' } } },
      { name: 'Running' },
    ],
    [
      'a new instance fills its first claim',
      { members: [stopped], spec: { restore }, state: first, mode: undefined },
      { phase: { name: 'Filling', dataGeneration: 0 } },
    ],
    [
      'and serves nothing if that fails',
      {
        ...restoring,
        members: [broken],
        state: { ...first, lastRestore: { id: 'undo', phase: 'Running' } },
        fill: failure,
      },
      { reason: 'RestoreFailed', actions: 'stop' },
    ],
    [
      'an upgrade shuts nobody out for an image that does not start',
      { members: [primary], spec: major, imageProblem: retry('ImagePullFailed', '') },
      { name: 'Running', reason: 'ImagePullFailed', state: { upgrade: undefined } },
    ],
    [
      'it restarts the primary in private',
      { members: [primary], spec: major },
      { name: 'Starting', mode: 'private', state: { upgrade } },
    ],
    ['waits for its backup', securing, { name: 'Securing', reason: 'Upgrading' }],
    [
      'opens again if that fails',
      { ...securing, backup: 'Failed' },
      { name: 'Starting', mode: 'serving', state: { upgrade: { error: 'Its backup failed: No space.' } } },
    ],
    [
      'or if the image is put back',
      { ...securing, spec: {} },
      { name: 'Starting', mode: 'serving', state: { upgrade: undefined } },
    ],
    [
      'fills a claim under the new image',
      { ...securing, members: [stopped], backup: 'Completed' },
      { phase: { name: 'Filling', replacement: major }, state: { image: versions.image } },
    ],
    [
      'takes the new image with the new data',
      { ...upgrading, fill: filled },
      { mode: 'serving', state: { image: major.image, systemIdentifier: '9', upgrade: undefined } },
    ],
    [
      'stays on the old version after a failure',
      { ...upgrading, fill: failure },
      { name: 'Starting', mode: 'serving', state: { image: versions.image, systemIdentifier: '7' } },
    ],
    [
      'and does not try again',
      { members: [primary], spec: major, state: { upgrade: { ...upgrade, error: 'Broken.' } }, backup: 'Completed' },
      { name: 'Running', reason: 'UpgradeFailed' },
    ],
    [
      'it waits while a replica may have the only copy of a row',
      { members: [primary, ahead], spec: major },
      { name: 'Running', reason: 'Upgrading', state: { upgrade: undefined } },
    ],
    [
      'a restore notes such a replica as it stops',
      { members: [primary, ahead, streaming], spec: { restore } },
      { phase: { unverified: [1] } },
    ],
    [
      'and not those that the stop puts in doubt',
      {
        members: [stopped, stopped, stopped],
        spec: { restore },
        phase: { name: 'Stopping', cause: 'replace', unverified: [1] },
      },
      { phase: { name: 'Filling', unverified: [1] } },
    ],
    [
      'and keeps its claim',
      { ...restoring, phase: { ...restoring.phase!, unverified: [0] } as never, fill: filled },
      { state: { keptClaims: ['db-0'], unverified: undefined } },
    ],
    [
      'an upgrade whose backup never starts is given up',
      { ...securing, backup: 'Pending' },
      { mode: 'serving', state: { upgrade: { error: 'Its backup did not start: No space.' } } },
    ],
    [
      'so is a fill that never begins',
      overdue,
      { state: { systemIdentifier: '7', lastRestore: { error: expect.stringContaining('No node fits.') } } },
    ],
    ['but not one that takes long', { ...overdue, hasFillBegun: true }, { name: 'Filling' }],
    [
      'what was left out is noted',
      { ...restoring, fill: { ...filled, skipped: ['VIEW v'] } },
      { state: { lastRestore: { skipped: ['VIEW v'] } } },
    ],
    [
      'new data comes with a way back',
      { ...restoring, fill: filled },
      { fallback: { state: { systemIdentifier: '7' } } },
    ],
    ['which stays while it starts', untried, { name: 'Starting', fallback }],
    [
      'and goes once it serves',
      { ...untried, members: [{ ...primary, systemIdentifier: '9' }] },
      { name: 'Running', fallback: undefined },
    ],
    [
      'it is taken if the new data never serves',
      { ...untried, phase: { name: 'Starting', since: ago(901) } },
      { name: 'Stopping', actions: 'stop', fallback: { error: expect.any(String) } },
    ],
    [
      'or if the request is withdrawn',
      { ...untried, spec: {}, members: [stopped] },
      {
        resetsPatroni: true,
        fallback: undefined,
        state: { systemIdentifier: '7', primary: 1, dataGeneration: undefined, lastRestore: { phase: 'Failed' } },
      },
    ],
  ]);
});
