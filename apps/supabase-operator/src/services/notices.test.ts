import { expect, test } from '@jest/globals';
import { newProject } from '../../test/support/project.ts';
import { serviceNotices } from './notices.ts';

const ref = (key: string) => ({ name: 'mine', key });
const variable = (name: string, value: string) => ({ env: [{ name, value }] });

test.each([
  [{}, 'NoMailServer'],
  [{ autoConfirm: true }, undefined],
  [{ smtp: { host: 'mail.example.com', senderEmail: 'a@example.com' } }, undefined],
  [{ disableSignup: true }, undefined],
  [{ enabled: false }, undefined],
  [variable('GOTRUE_HOOK_SEND_EMAIL_ENABLED', 'true'), undefined],
  [variable('GOTRUE_EXTERNAL_EMAIL_ENABLED', 'false'), undefined],
  [{ env: [{ name: 'GOTRUE_SMTP_HOST', valueFrom: { secretKeyRef: ref('host') } }] }, undefined],
  [{ autoConfirm: true, ...variable('GOTRUE_MAILER_AUTOCONFIRM', 'False') }, 'NoMailServer'],
])('status says when nobody can confirm a sign-up: %j', async (auth, reason) => {
  expect(serviceNotices(await newProject({ auth })).SignUpReady?.reason).toBe(reason);
});

test('status names the connections that cannot verify the database, although the spec gives its CA', async () => {
  const notice = async (spec: object, certificates: number) => {
    const external = { host: 'db.example', username: 'admin', passwordSecretRef: ref('password') };
    const caSecretRef = certificates > 0 ? ref('ca') : undefined;
    const project = await newProject({ ...spec, database: { external: { ...external, caSecretRef } } });
    project.referenced.Secret.set('mine', { ca: '-----BEGIN CERTIFICATE-----\n'.repeat(certificates) });
    return serviceNotices(project).DatabaseVerified?.message;
  };
  const [on, off] = [{ enabled: true }, { enabled: false }];
  expect(await notice({ pooler: on }, 0)).toBeUndefined();
  expect(await notice({ realtime: off }, 1)).toBeUndefined();
  expect(await notice({}, 1)).toMatch(/certificate: Realtime's connections for channels and row changes\.$/);
  expect(await notice({ pooler: on }, 1)).toContain("the pooler's connections to its own tables");
  expect(await notice({ pooler: on }, 2)).toContain('only a CA file with one certificate');
});
