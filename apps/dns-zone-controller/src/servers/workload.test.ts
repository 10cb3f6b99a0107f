import { describe, expect, it } from '@jest/globals';
import { defaultVersionOf, ignoredFields, resolveSettings, risksOf } from './instance-settings.ts';
import { renderConfig } from './named-conf.ts';
import { renderClaim, renderDeployment, renderService } from './workload.ts';

const instanceWith = (spec) => ({
  metadata: { name: 'i', namespace: 'n' },
  spec: { role: 'primary', replicas: 1, ...spec },
});
const settingsOf = (spec, shared) =>
  resolveSettings(instanceWith(spec), shared && { metadata: { name: 'c' }, spec: shared });
const podOf = (spec, shared, isOpenShift = false) =>
  renderDeployment(settingsOf(spec, shared), { files: { 'named.conf': '' }, keyId: 'id', isOpenShift }).spec.template
    .spec;

describe("an instance's settings", () => {
  it.each([
    [undefined, undefined, '9.20'],
    [{ catalog: {} }, undefined, '9.18'],
    [undefined, 'internetsystemsconsortium/bind9:9.18', '9.18'],
    [{ catalog: {} }, 'internetsystemsconsortium/bind9:9.20', '9.20'],
    [{ defaultVersion: '9.20', catalog: {} }, 'internetsystemsconsortium/bind9:9.18', '9.20'],
  ])('with the status %j and the image %s default to BIND %s', (status, image, version) => {
    expect(defaultVersionOf({ status }, image)).toBe(version);
  });

  it.each([
    [{}, undefined, 'yes', /depends on the CNI/],
    [{ type: 'LoadBalancer' }, undefined, 'no', /recursion is off/],
    [{ externalIPs: ['192.0.2.1'] }, [], 'no', /recursion is off/],
    [{ type: 'NodePort' }, ['any'], 'yes', /open resolver/],
    [{ type: 'NodePort' }, ['198.51.100.0/24'], 'yes', /^$/],
  ])('with the Service %j and allowQuery %j give recursion: %s', (spec, allowQuery, recursion, risk) => {
    const settings = settingsOf({ service: { spec }, config: { recursion: true, allowQuery } });
    expect(renderConfig(settings, { address: '127.0.0.1', ports: [1] })['named.conf.options']).toContain(
      `recursion ${recursion};`,
    );
    expect(risksOf(settings).join()).toMatch(risk);
  });

  it('beat those of its role, which beat the global ones', () => {
    const shared = { global: { recursion: true, allowTransfer: ['global'] }, primary: { allowTransfer: ['role'] } };
    expect(settingsOf({ config: { allowTransfer: [] } }, shared).config).toMatchObject({
      recursion: true,
      allowTransfer: [],
    });
    expect(settingsOf({}, shared).config.allowTransfer).toEqual(['role']);
    expect(settingsOf({ role: 'secondary' }, shared).config.allowTransfer).toEqual(['global']);
  });

  it("replace the role's key whole, and take the deprecated reference", () => {
    const shared = { primary: { rndcKey: { autoRotate: true } } };
    expect(settingsOf({ rndcKey: { algorithm: 'hmac-sha512' } }, shared).rndcKey).toEqual({ algorithm: 'hmac-sha512' });
    expect(settingsOf({ rndcSecretRef: { name: 'own' } }, shared).rndcKey).toEqual({ secretRef: { name: 'own' } });
  });

  it.each([
    [{}, undefined, 'internetsystemsconsortium/bind9:9.20'],
    [{ version: '9.20' }, { version: '9.18' }, 'internetsystemsconsortium/bind9:9.20'],
    [{ version: '9.20' }, { image: { image: 'mirror/bind:1' } }, 'mirror/bind:1'],
    [{ image: { image: 'own/bind:2' } }, { image: { image: 'mirror/bind:1' } }, 'own/bind:2'],
  ])('choose the image from %j and %j', (spec, shared, image) => {
    expect(podOf(spec, shared).containers[0].image).toBe(image);
  });

  it('that have no effect are each named', () => {
    const spec = {
      clusterRef: 'absent',
      primaryServers: ['192.0.2.1'],
      bindcarConfig: {},
      config: { dnssec: { signing: { enabled: true } } },
      rndcKey: { autoRotate: true, secretRef: { name: 'own', keyNameKey: 'name' } },
      version: '9.20',
      image: { image: 'own/bind:2' },
    };
    const fields = ignoredFields(instanceWith(spec), undefined, settingsOf(spec)).map((note) => note.split(' ')[0]);
    expect(fields).toEqual([
      'primaryServers',
      'bindcarConfig',
      'dnssec.signing',
      'rndcKey.autoRotate',
      'keyNameKey',
      'version',
      'clusterRef',
    ]);
  });
});

describe('a pod', () => {
  it('has fixed user and group ids, except on OpenShift', () => {
    const restricted = { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } };
    expect(podOf({}).securityContext).toEqual({ ...restricted, runAsUser: 101, runAsGroup: 101, fsGroup: 101 });
    expect(podOf({}, undefined, true).securityContext).toStrictEqual(restricted);
  });

  it("takes the image's pull settings and the user's volumes", () => {
    const volumes = [
      { name: 'logs', emptyDir: {} },
      { name: 'geo', configMap: { name: 'bindy-geo' } },
    ];
    const volumeMounts = [
      { name: 'logs', mountPath: '/var/log/bind' },
      { name: 'geo', mountPath: '/data/geo' },
    ];
    const pod = podOf(
      { image: { imagePullPolicy: 'Always' } },
      { image: { imagePullSecrets: ['pull'] }, volumes, volumeMounts },
    );
    expect(pod).toMatchObject({ imagePullSecrets: [{ name: 'pull' }], containers: [{ imagePullPolicy: 'Always' }] });
    expect(pod.volumes.slice(2)).toEqual(volumes);
    expect(pod.containers[0].volumeMounts.slice(2)).toEqual(volumeMounts);
  });

  it.each([
    [{ volumes: [{ name: 'v', hostPath: { path: '/' } }] }, 'must be an emptyDir'],
    [{ volumes: [{ name: 'v', secret: { secretName: 'admin-token' } }] }, 'starts with "bindy-"'],
    [{ volumes: [{ name: 'v', emptyDir: {}, hostPath: { path: '/' } }] }, 'must be an emptyDir'],
    [
      { volumes: [{ name: 'v', emptyDir: {} }], volumeMounts: [{ name: 'v', mountPath: '/data/../etc/bind' }] },
      'is not under /data/',
    ],
    [{ volumeMounts: [{ name: 'v', mountPath: '/data/v' }] }, 'volumes has no v'],
    [{ replicas: 2, storage: { storageType: 'persistentVolumeClaim' } }, 'cannot share a claim'],
  ])('is refused %j', (spec, cause) => {
    expect(() => podOf(spec)).toThrow(cause);
  });

  it("keeps its zones in memory, on a claim of its own, or on the user's", () => {
    const claim = (persistentVolumeClaim) => ({
      storage: { storageType: 'persistentVolumeClaim', persistentVolumeClaim },
    });
    expect(podOf({ storage: { emptyDir: { medium: 'Memory', sizeLimit: '1Gi' } } }).volumes[1].emptyDir).toEqual({
      medium: 'Memory',
      sizeLimit: '1Gi',
    });
    expect(podOf(claim({ claimName: 'own' })).volumes[1].persistentVolumeClaim).toEqual({ claimName: 'own' });
    expect(renderClaim(settingsOf(claim({ claimName: 'own' })))).toBeUndefined();
    expect(renderClaim(settingsOf(claim({ size: '5Gi', storageClassName: 'fast' })))).toMatchObject({
      metadata: { name: podOf(claim({})).volumes[1].persistentVolumeClaim.claimName },
      spec: { storageClassName: 'fast', accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '5Gi' } } },
    });
  });
});

it("a Service takes the role's spec, but not its selector", () => {
  const spec = { type: 'NodePort', selector: { app: 'other' }, ports: [{ name: 'dns-udp', nodePort: 30_053 }] };
  expect(renderService(settingsOf({}, { primary: { service: { annotations: { a: 'b' }, spec } } }))).toMatchObject({
    metadata: { annotations: { a: 'b' } },
    spec: {
      type: 'NodePort',
      selector: { app: 'bind9', instance: 'i' },
      ports: [
        { port: 53, protocol: 'UDP', nodePort: 30_053 },
        { port: 53, protocol: 'TCP' },
      ],
    },
  });
});
