import { beforeAll, expect, test } from '@jest/globals';
import { renderEarlier } from '../../test/support/earlier-version.ts';
import { newProject } from '../../test/support/project.ts';
import type { DatabaseState } from '../api/database-state.ts';
import { renderStack } from '../render/render.ts';
import type { Project } from '../stack/project.ts';
import { manifestsOf, planUpdate, waitingWorkloads, type Manifests, type UpdateFacts } from './plan-update.ts';

let project: Project;
let earlier: Manifests;

beforeAll(async () => {
  const fresh = await newProject();
  project = { ...fresh, state: { ...fresh.state, memberNumbers: [0, 1, 2], systemIdentifier: '7' } };
  earlier = manifestsOf(renderEarlier(project));
});

const inState = (state: Partial<DatabaseState>): Project => ({ ...project, state: { ...project.state, ...state } });

function plan(applied: Manifests, from: Project, to: Project, facts: Partial<UpdateFacts> = {}) {
  const [before, after] = [manifestsOf(renderStack(from)), manifestsOf(renderStack(to))];
  const planned = planUpdate({
    applied,
    rendered: after,
    before,
    after,
    isDue: false,
    databaseChange: 'none',
    ...facts,
  });
  const members = ['db-0', 'db-1', 'db-2'].filter(
    (name) => planned[`StatefulSet/${name}`] === after[`StatefulSet/${name}`],
  );
  return { planned, updatedMembers: members, waiting: waitingWorkloads(planned, after) };
}

test("a grown volume reaches the members' files, and restarts none of them", () => {
  const { planned, updatedMembers } = plan(earlier, project, { ...project, primaryBytes: 2 ** 35 });
  expect(updatedMembers).toEqual([]);
  expect(planned['ConfigMap/database-files']!.data).toMatchObject({
    'volume-bytes': String(2 ** 35),
    'bootstrap.sql': 'select 1',
  });
});

test('a switchover replaces only the primary at first, even on request, and all members at its end', () => {
  const fenced = inState({ promoting: 1 });
  const first = plan(earlier, project, fenced, { databaseChange: 'under way', isDue: true });
  expect(first.updatedMembers).toEqual(['db-0']);
  expect(first.planned['ConfigMap/database-files']!.data).toHaveProperty(['earlier.sh']);
  expect(first.planned['ConfigMap/database-files']!.data!['bootstrap.sql']).not.toBe('select 1');
  expect(plan(first.planned, fenced, inState({ primary: 1 }), { databaseChange: 'just ended' }).waiting).toEqual([]);
});

test('a new image reaches one member at a time, and leaves the services alone', () => {
  const update = { chartVersion: project.state.chartVersion, image: 'newer', backup: 'before', members: [1] };
  const { updatedMembers, planned } = plan(earlier, project, inState({ update }), { databaseChange: 'under way' });
  expect(updatedMembers).toEqual(['db-1']);
  expect(planned['Deployment/auth']).toBe(earlier['Deployment/auth']);
});

test('a component that has no workload yet is made as it is rendered now', () => {
  const { 'Deployment/auth': _, ...rest } = earlier;
  const { waiting } = plan(rest, project, project);
  expect(waiting).toContain('rest');
  expect(waiting).not.toContain('auth');
});
