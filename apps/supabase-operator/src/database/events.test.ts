import { expect, test } from '@jest/globals';
import { namesOf } from '../stack/layout.ts';
import { eventsFor } from './events.ts';

const names = namesOf({ projectName: 'shop' });
const state = { chartVersion: '', image: 'old', primary: 0, memberNumbers: [0, 1] };
const restore = { location: 's3://backups/one', postgresVersion: '17', completed: false };
const upgrade = { chartVersion: '', image: 'new', backup: 'before' };
const undo = (phase: string) => ({ lastRestore: { id: 'undo', phase, error: 'Broken.' } });

test.each<[object | undefined, object, string]>([
  [{}, { promoting: 1 }, 'Normal PromotionStarted: db-1 is to take over from db-0.'],
  [{}, { primary: 1 }, 'Normal Promoted: db-1 is the primary, in place of db-0.'],
  [{ promoting: 1 }, {}, 'Warning PromotionCancelled: db-1 did not take over, and db-0 stays the primary.'],
  [undefined, { restore }, 'Normal RestoreStarted: Restoring the database from s3://backups/one.'],
  [
    { restore },
    { restore: { ...restore, completed: true } },
    'Normal Restored: The database was restored from s3://backups/one.',
  ],
  [
    { ...undo('Running'), primary: 1 },
    { ...undo('Completed'), dataGeneration: 1 },
    "Normal Restored: The database's data was replaced.",
  ],
  [undo('Running'), undo('Failed'), 'Warning RestoreFailed: Broken.'],
  [{ upgrade }, { image: 'new', dataGeneration: 1 }, 'Normal Upgraded: The database runs on new.'],
  [{ upgrade }, { upgrade: { ...upgrade, error: 'Broken.' } }, 'Warning UpgradeFailed: Broken.'],
  [{ promoting: 1 }, { promoting: 1, hasServed: true }, ''],
  [undo('Failed'), { ...undo('Failed'), hasServed: true }, ''],
  [undefined, {}, ''],
])('the step from %j to %j leaves the Event "%s"', (before, after, expected) => {
  const events = eventsFor(names, before && { ...state, ...before }, { ...state, ...after });
  expect(events.map(({ type, reason, message }) => `${type} ${reason}: ${message}`).join()).toBe(expected);
});
