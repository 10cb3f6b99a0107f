import { findProgram } from '../../programs.ts';
import { accountFiles, type ImageRecipe } from '../recipe.ts';
import { shellLayer } from './busybox.ts';

// ISC's image pins no id for this user, so nothing may count on this one.
const bind = { uid: 53, gid: 53 };

/** Stands in for ISC's image. Both tags hold the system's BIND, whatever its version. */
export const bindImage: ImageRecipe = {
  names: ['internetsystemsconsortium/bind9:9.18', 'internetsystemsconsortium/bind9:9.20'],
  layers: [
    shellLayer,
    {
      programs: ['named', 'named-checkconf', 'rndc', 'dig'],
      files: accountFiles({ bind }),
      folders: {
        '/etc/bind': {},
        '/var/cache/bind': bind,
        '/var/lib/bind': bind,
        '/var/log/bind': bind,
        '/run/named': bind,
      },
    },
    // The host's AppArmor profile for /usr/sbin/named also takes hold of a program at that path in a container that has
    // no profile of its own, as ours have none. It goes by where a link leads.
    {
      copies: { '/usr/libexec/named': findProgram('named') ?? '/usr/sbin/named' },
      links: { '/usr/sbin/named': '/usr/libexec/named' },
    },
  ],
  entrypoint: ['/usr/sbin/named', '-u', 'bind'],
  command: ['-f', '-c', '/etc/bind/named.conf', '-L', '/var/log/bind/default.log'],
};
