import { networkInterfaces } from 'node:os';
import type { TempFolder } from '@trimtab/testbed';
import { renderStack } from '../../src/render/render.ts';
import type { Contents, Project } from '../../src/stack/project.ts';

/** The IPv6 loopback address, or on a machine that has none, the IPv4 one. */
export const ipv6Loopback = Object.values(networkInterfaces())
  .flat()
  .some((entry) => entry?.address === '::1')
  ? '::1'
  : '127.0.0.1';

/**
 * Does for a rendered container what the kubelet would, so that its program can run on this machine: fills in its
 * variables, and writes its Secrets and ConfigMaps into `folder`. Its paths are moved there too.
 */
export function unpackContainer(project: Project, name: string, folder: TempFolder, podAddress = '10.244.0.7') {
  const stack = renderStack(project);
  const pods = stack.Deployment.map(({ spec }) => spec!.template.spec!);
  const pod = pods.find(({ containers }) => containers.some((one) => one.name === name))!;
  const container = pod.containers.find((one) => one.name === name)!;
  const read = (kind: keyof Contents, object = ''): Record<string, string> => {
    const own = stack[kind].find(({ metadata }) => metadata.name === object) as { stringData?; data? } | undefined;
    const keys = object === project.names.keysSecret ? project.keys : undefined;
    const content = own?.stringData ?? own?.data ?? keys ?? project.referenced[kind].get(object);
    if (!content) throw new Error(`There is no ${kind} ${object}.`);
    return content;
  };

  for (const { name: volumeName, mountPath, subPath } of container.volumeMounts ?? []) {
    const { secret, configMap } = pod.volumes!.find((volume) => volume.name === volumeName)!;
    const all = secret
      ? read('Secret', secret.secretName)
      : configMap
        ? read('ConfigMap', configMap.name)
        : { '.keep': '' };
    const files = secret?.items?.map(({ key, path }) => [path, all[key]]) ?? Object.entries(all);
    folder.write(
      Object.fromEntries(
        subPath ? [[mountPath, all[subPath]]] : files.map(([file, text]) => [`${mountPath}/${file}`, text]),
      ),
    );
  }

  const env: Record<string, string> = {};
  const expand = (text: string) =>
    text
      .replace(/(?<![\w./])\/(app|etc|home|proc|tmp)\b/g, (path) => folder.path + path)
      .replace(/\$\$|\$\((\w+)\)/g, (match, variable) => (variable ? (env[variable] ?? match) : '$'));
  for (const { name: variable, value, valueFrom } of container.env ?? []) {
    const { secretKeyRef: ref, fieldRef } = valueFrom ?? {};
    env[variable] = ref ? read('Secret', ref.name)[ref.key]! : fieldRef ? podAddress : expand(value!);
  }
  return { env, command: [...(container.command ?? []), ...(container.args ?? [])].map(expand) };
}
