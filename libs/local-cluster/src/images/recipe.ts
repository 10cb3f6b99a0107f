/** One layer of an image. Paths in the image are absolute. */
export interface Layer {
  /** Another conda environment, to take the toolchain's place. */
  toolchain?: string;
  /**
   * Programs by name or path, with the shared libraries that they need. The toolchain's go to /opt/toolchain/bin, which is on
   * the image's PATH, and the system's keep their place.
   */
  programs?: readonly string[];
  /** Glob patterns for more of the toolchain, such as `share/zoneinfo`. Plug-ins bring their libraries too. */
  toolchainFiles?: readonly string[];
  /** Programs that have the toolchain's path compiled in, which is rewritten to /opt/toolchain. */
  relocate?: readonly string[];
  /** A path in the image, and the host's file or folder to copy there. */
  copies?: Record<string, string>;
  /** A path and its text. One that starts with `#!` is executable. */
  files?: Record<string, string>;
  /** A symbolic link and its target. */
  links?: Record<string, string>;
  /** Empty folders. They belong to root, with mode 755, unless they say otherwise. */
  folders?: Record<string, { uid?: number; gid?: number; mode?: number }>;
  /** Adds busybox, with a link in /bin for each of its commands. */
  shell?: boolean;
}

/** An image made from programs on this machine. */
export interface ImageRecipe {
  /** As a manifest would write them, with a tag other than `latest`. */
  names: readonly string[];
  /**
   * Each is cached by itself, so what changes often goes last. A function makes its layer when the image is built, and may
   * keep downloads in the cache's folder.
   */
  layers: readonly (Layer | ((cache: string) => Promise<Layer>))[];
  entrypoint?: readonly string[];
  command?: readonly string[];
  /** Numeric, as `runAsNonRoot` requires. Default root. */
  user?: string;
  env?: Record<string, string>;
  stopSignal?: string;
}

export const toolchainInImage = '/opt/toolchain';

/** /etc/passwd and /etc/group, with root, nobody and the given users. */
export function accountFiles(users: Record<string, { uid: number; gid: number }> = {}): Record<string, string> {
  const all = Object.entries({ root: { uid: 0, gid: 0 }, ...users, nobody: { uid: 65534, gid: 65534 } });
  return {
    '/etc/passwd': all.map(([name, { uid, gid }]) => `${name}:x:${uid}:${gid}::/tmp:/bin/sh\n`).join(''),
    '/etc/group': all.map(([name, { gid }]) => `${name}:x:${gid}:\n`).join(''),
  };
}

/** The name under which containerd looks for an image: `redis:8` is `docker.io/library/redis:8`. */
export function qualifiedName(name: string): string {
  const [first = '', ...rest] = name.split('/');
  if (rest.length === 0) return `docker.io/library/${name}`;
  return /[.:]|^localhost$/.test(first) ? name : `docker.io/${name}`;
}
