import { beforeAll, expect, test } from '@jest/globals';
import { renderEarlier } from '../../test/support/earlier-version.ts';
import { newProject } from '../../test/support/project.ts';
import { renderStack } from '../render/render.ts';
import type { Project } from '../stack/project.ts';
import { manifestsOf, planUpdate, waitingWorkloads, type Manifests } from './plan-update.ts';

let project: Project;
let earlier: Manifests;

beforeAll(async () => {
  project = await newProject();
  earlier = manifestsOf(renderEarlier(project));
});

function waitingAfter(applied: Manifests, changed: Project) {
  const [before, after] = [manifestsOf(renderStack(project)), manifestsOf(renderStack(changed))];
  return waitingWorkloads(planUpdate({ applied, rendered: after, before, after, isDue: false }), after);
}

test('a component whose pods change anyway takes the update, and the others do not', () => {
  const waiting = waitingAfter(earlier, { ...project, images: { ...project.images, auth: 'newer' } });
  expect(waiting).toContain('rest');
  expect(waiting).not.toContain('auth');
});

test('a component that has no workload yet is made as it is rendered now', () => {
  const { 'Deployment/auth': _, ...rest } = earlier;
  const waiting = waitingAfter(rest, project);
  expect(waiting).toContain('rest');
  expect(waiting).not.toContain('auth');
});
