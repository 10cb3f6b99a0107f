import { expect, test } from '@jest/globals';
import { newProject } from '../../test/support/project.ts';
import { reportDatabase } from './report-database.ts';

test.each([
  [{ sizeBytes: 8 * 2 ** 30, lagBytes: { member_1: 64 * 2 ** 20 } }, true, [true, true]],
  [{ sizeBytes: 7 * 2 ** 30, walBytes: 2 * 2 ** 30, lagBytes: { member_1: 65 * 2 ** 20 } }, true, [false, false]],
  [{ sizeBytes: 1, lagBytes: {} }, false, [false, true]],
])('%j, with streaming %s, sets the conditions but puts no figure in status', async (report, streaming, expected) => {
  const project = await newProject();
  const state = { ...project.state, memberNumbers: [0, 1] };
  const members = new Map([
    [0, { report }],
    [1, { report: { streaming } }],
  ]);
  const found = {};
  const run = { status: {}, condition: (finding) => (found[finding.type] = finding) };
  reportDatabase(run as never, project, { state, members } as never, []);
  expect([found['ReplicasInSync'].status, found['DatabaseHasRoom'].status]).toEqual(expected);
  expect(JSON.stringify([run.status, found])).not.toMatch(/\d{6}/);
});
