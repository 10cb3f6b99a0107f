import type { ControllerApp } from '@trimtab/controller-host';
import { app } from '../../src/app.ts';
import { controlDatabases } from '../../src/database/controller.ts';
import { controlInstances } from '../../src/lifecycle/controller.ts';
import { operatorContextOf } from '../../src/lifecycle/operator-context.ts';
import { renderStack } from '../../src/render/render.ts';

/** A rendering in which every pod, mounted file and Service differs from today's, and which has a ConfigMap more. */
export const renderEarlier: typeof renderStack = (project, options) => {
  const stack = structuredClone(renderStack(project, options));
  for (const { spec } of [...stack.Deployment, ...stack.Job])
    spec!.template.spec!.containers[0]!.env!.push({ name: 'EARLIER', value: 'yes' });
  for (const { metadata } of stack.Job) metadata.name += '-earlier';
  for (const { data } of stack.ConfigMap) Object.assign(data!, { 'earlier.sh': 'true', 'bootstrap.sql': 'select 1' });
  for (const { stringData } of stack.Secret) stringData!['nginx.conf'] += '# earlier';
  for (const { spec } of stack.Service) spec!.ports![0]!.targetPort = 1234;
  const { metadata } = stack.Deployment.find((one) => one.metadata.name === 'gateway') ?? {};
  if (metadata) stack.ConfigMap.push({ metadata: { ...metadata, name: 'gateway-earlier' }, data: { file: 'text' } });
  return stack;
};

export const earlierVersion = {
  ...app,
  setUp(context) {
    const operator = { ...operatorContextOf(context.manager, context.settings), render: renderEarlier };
    controlInstances(context, operator);
    controlDatabases(context.manager, operator);
  },
} satisfies typeof app as ControllerApp;
