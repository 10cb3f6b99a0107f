/** Where an nginx listens and writes. Pods use `inPod`; tests run the same configuration elsewhere. */
export interface NginxSite {
  listen: string;
  scratch: string;
  accessLog: string;
}

export function inPod(port: number): NginxSite {
  return { listen: String(port), scratch: '/tmp', accessLog: '/dev/stdout' };
}

/** The second listener is in a file that the start script writes, and leaves empty on a kernel that has no IPv6. */
export function listeners({ listen, scratch }: NginxSite): string {
  return `listen ${listen};\n    include ${scratch}/listen-ipv6.conf;`;
}

/** nginx has no way to escape `$` in a string, so a credential that is not plain must never reach a configuration. */
export function plainToken(token: string): string {
  if (!/^[\w.-]+$/.test(token)) throw new Error('A gateway key may hold only letters, digits, ".", "_" and "-".');
  return token;
}

/** A `map` key for exactly this token. A plain key would match whatever the case. */
export function exactly(token: string): string {
  return `"~^${plainToken(token).replaceAll('.', '\\.')}$"`;
}

export function refuse(status: number, message: string): string {
  return `return ${status} '${JSON.stringify({ message })}';`;
}

/** A whole configuration around the given `http` directives. */
export function nginxConfig({ scratch }: NginxSite, http: string): string {
  const temporary = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'];
  return `daemon off;
# The default is a worker for each core of the node, whatever the pod may use.
worker_processes 1;
pid ${scratch}/nginx.pid;
# Lesser levels quote the request line, and a query can hold a key.
error_log stderr crit;
events { worker_connections 8192; }
http {
  ${temporary.map((name) => `${name}_temp_path ${scratch}/${name};`).join('\n  ')}
  server_tokens off;
  absolute_redirect off;
  default_type application/json;
  types {}
  access_log off;
  client_max_body_size 64m;
  large_client_header_buffers 4 32k;
  proxy_http_version 1.1;
  proxy_buffer_size 160k;
  proxy_buffers 8 160k;
  proxy_buffering off;
  proxy_request_buffering off;
  proxy_connect_timeout 5s;
  map $http_upgrade $connection_upgrade { default upgrade; '' ''; }
${http}
}
`;
}
