import { afterAll, beforeAll, expect, it } from '@jest/globals';
import { nodeStartTimeoutMs, startNode } from '@trimtab/testbed';

let node;

beforeAll(async () => {
  node = await startNode();
  await node.installChart(['secret-sync-controller']);
}, nodeStartTimeoutMs);

afterAll(() => node?.stop());

const inPod = (script) =>
  node.kubectl(['-n', 'trimtab-system', 'exec', 'deploy/trimtab-secret-sync-controller', '--', 'sh', '-ec', script]);

it("the chart's pod can build a kustomization", async () => {
  const printed = await inPod(`mkdir /tmp/app && cd /tmp/app
    echo 'secretGenerator: [{name: a, literals: [A=1]}]' > kustomization.yaml
    node /app/main.js check . --environment prod --kustomize-path .`);
  expect(printed).toBe('vault  default-A\n1 name, 0 warnings, 0 errors');
});

it('its git gets as far as connecting, over HTTPS and over SSH, and can pack a commit', async () => {
  // The pod's own probe port is the only server there, and speaks neither protocol.
  const printed = await inPod(`git init --quiet /tmp/git && cd /tmp/git
    git ls-remote https://127.0.0.1:8081/a 2>&1 || true
    GIT_SSH_COMMAND='ssh -v -o BatchMode=yes' git ls-remote ssh://git@127.0.0.1:8081/a 2>&1 || true
    echo 1 > packed-file && git add . && git -c user.name=a -c user.email=a@a.test commit --quiet -m a
    git archive --format=tar.gz HEAD | tar tz`);
  expect(printed).toMatch(/handshake[^]*Connection established[^]*packed-file/);
});
