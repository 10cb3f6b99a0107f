import { exactly, listeners, nginxConfig, refuse, type NginxSite } from './nginx.ts';

/** The header in which the gateway proves itself to a guard. */
export const guardHeader = 'X-Gateway-Token';

export interface Guard extends NginxSite {
  token: string;
  /** The loopback address of the service that has no login of its own. */
  guarded: string;
  /** A path of the guarded service that anyone may ask, for probes. */
  openPath?: string;
  /** Lets the guarded service reach another guarded one, although it cannot send the token itself. */
  relay?: { listen: string; to: string };
}

/** The nginx that shares a pod with Studio or postgres-meta, and lets in only those who know the instance's token. */
export function guardConfig(guard: Guard): string {
  const { scratch, token, guarded, openPath, relay } = guard;
  const open = openPath === undefined ? '' : `location = ${openPath} { proxy_pass http://${guarded}; }`;
  const relayServer =
    relay === undefined
      ? ''
      : `include ${scratch}/resolver.conf;
  upstream relayed { zone relayed 64k; server ${relay.to} resolve; }
  server {
    listen ${relay.listen};
    location / { proxy_set_header ${guardHeader} "${token}"; proxy_pass http://relayed; }
  }`;
  return nginxConfig(
    guard,
    `  proxy_read_timeout 160s;
  map $http_x_gateway_token $stranger { default 1; ${exactly(token)} 0; }
  server {
    ${listeners(guard)}
    ${open}
    location / {
      if ($stranger) { ${refuse(401, 'Use the gateway')} }
      proxy_set_header Host $http_host;
      proxy_set_header Upgrade $http_upgrade;
      proxy_set_header Connection $connection_upgrade;
      proxy_set_header ${guardHeader} "";
      proxy_pass http://${guarded};
    }
  }
  ${relayServer}`,
  );
}
