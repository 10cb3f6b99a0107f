import { imageUser, scratchMount, scriptContainer, shellCommand } from '../stack/containers.ts';
import { podFile } from '../stack/pod-files.ts';
import type { Container, Volume } from '../stack/project.ts';

const script = podFile(import.meta, 'prepare-arbitrary-user.sh');

interface Preparation {
  initContainer: Container;
  /** For Postgres' container. */
  mounts: NonNullable<Container['volumeMounts']>;
  volumes: Volume[];
}

/**
 * Postgres' image expects to start as root and to hand its folders to its own user. On OpenShift a pod starts as a user
 * that the image does not know, so this gives that user a name and folders. The first of `folders` holds the data.
 */
export function arbitraryUser(image: string, folders: string[]): Preparation {
  return {
    initContainer: {
      ...scriptContainer('check-volume', image, script),
      command: shellCommand(script, ...folders),
      securityContext: { ...imageUser(), readOnlyRootFilesystem: true },
      volumeMounts: [scratchMount, { name: 'data', mountPath: '/volume' }],
    },
    mounts: [
      { name: scratchMount.name, mountPath: '/etc/passwd', subPath: 'passwd', readOnly: true },
      { name: 'socket', mountPath: '/var/run/postgresql' },
    ],
    volumes: [{ name: 'socket', emptyDir: {} }],
  };
}
