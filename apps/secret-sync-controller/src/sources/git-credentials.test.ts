import { expect, it } from '@jest/globals';
import { SecretData } from '@trimtab/reconcile-kit';
import { chooseArgoSecret } from './git-credentials.ts';

const secret = (name, fields) =>
  new SecretData({
    metadata: { name },
    data: Object.fromEntries(Object.entries({ password: 'x', ...fields }).map(([key, value]) => [key, btoa(value)])),
  });

const repositories = [
  secret('other project', { url: 'https://git.test/org/app', project: 'other' }),
  secret('no project', { url: 'https://GIT.test/org/app.git' }),
  secret('this project', { url: 'https://git.test/org/app', project: 'shop' }),
  secret('ssh', { url: 'ssh://git@git.test/org/app' }),
  secret('no credentials', { url: 'https://git.test/org/bare', password: '' }),
];
const templates = [secret('host', { url: 'https://git.test' }), secret('org', { url: 'https://git.test/org' })];

it.each([
  ['https://git.test/org/app', 'shop', 'this project'],
  ['https://git.test/org/app', 'default', 'no project'],
  ['git@git.test:org/app.git', 'default', 'ssh'],
  ['https://git.test/org/bare', 'default', 'org'],
  ['https://git.test/else', 'default', 'host'],
  ['https://git.test.example/org/app', 'default', undefined],
  ['https://git.test@else.example/org/app', 'default', undefined],
])('%s in the project %s gets the Secret "%s"', (url, project, name) => {
  expect(chooseArgoSecret(url, project, repositories, templates)?.ref.name).toBe(name);
});
