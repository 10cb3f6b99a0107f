import { expect, test } from '@jest/globals';
import { namesOf } from '../stack/layout.ts';
import { eventFor } from './events.ts';

const names = namesOf({ projectName: 'shop' });
const state = { chartVersion: '', image: '', primary: 0, memberNumbers: [0, 1] };
const restore = { location: 's3://backups/one', postgresVersion: '17', completed: false };

test.each([
  [{}, { promoting: 1 }, 'Normal PromotionStarted: Stopping db-0, so that db-1 can take over.'],
  [{ promoting: 1 }, { primary: 1 }, 'Normal Promoted: db-1 is the primary, in place of db-0.'],
  [{ promoting: 1 }, {}, 'Warning PromotionCancelled: db-1 did not take over, and db-0 stays the primary.'],
  [undefined, { restore }, 'Normal RestoreStarted: Restoring the database from s3://backups/one.'],
  [{ promoting: 1 }, { promoting: 1, hasServed: true }, undefined],
  [{ restore }, { restore, hasServed: true }, undefined],
  [undefined, {}, undefined],
])('the step from %j to %j leaves the Event %s', (before, after, expected) => {
  const event = eventFor(names, before && { ...state, ...before }, { ...state, ...after });
  expect(event && `${event.type} ${event.reason}: ${event.message}`).toBe(expected);
});
