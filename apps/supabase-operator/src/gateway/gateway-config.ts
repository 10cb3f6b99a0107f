import { createHash } from 'node:crypto';
import { guardHeader } from './guard-config.ts';
import { exactly, listeners, nginxConfig, plainToken, refuse, type NginxSite } from './nginx.ts';
import { forbiddenPrefixes, healthPath, routes, type Route, type Upstream } from './routes.ts';

export interface ApiKey {
  /** What clients send. */
  key: string;
  role: 'anon' | 'service_role';
  /** What the services get: the key itself, unless it is an opaque `sb_` key. */
  jwt: string;
}

export interface Gateway extends NginxSite {
  keys: ApiKey[];
  guardToken: string;
  /** The address ranges of the proxies in front of the gateway. */
  trustedProxies?: string[] | undefined;
  /** `host:port` of each enabled component. */
  upstreams: Partial<Record<Upstream, string>>;
}

/** The file of Studio's login, which lies beside the configuration. */
export const loginFile = 'studio-login';

export function studioLogin(username: string, password: string): string {
  return `${username}:{SHA}${createHash('sha1').update(password).digest('base64')}\n`;
}

function keyMaps(keys: ApiKey[]): string {
  const entries = (value: (key: ApiKey) => string): string =>
    keys.map((key) => `${exactly(key.key)} "${plainToken(value(key))}";`).join('\n    ');
  return `  map $http_apikey $key { default $http_apikey; '' $arg_apikey; }
  map $key $key_role {
    default '';
    ${entries(({ role }) => role)}
  }
  map $key $key_jwt {
    default '';
    ${entries(({ jwt }) => jwt)}
  }
  # An empty header would break presigned S3 URLs, so with no key none is sent.
  map $key_jwt $key_bearer { default "Bearer $key_jwt"; '' ''; }
  map $http_authorization $authorization { default $http_authorization; '' $key_bearer; "~^Bearer sb_" $key_bearer; }
  map $args $query_without_key {
    default $args;
    "~^apikey=[^&]*&?(?<after>.*)$" $after;
    "~^(?<before>.*?)&apikey=[^&]*(?<after>.*)$" $before$after;
  }
  map $query_without_key $query_with_jwt { default "apikey=$key_jwt&$query_without_key"; '' "apikey=$key_jwt"; }`;
}

const privateRanges = ['10.0.0.0/8', '100.64.0.0/10', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7'];

/**
 * Sets `$client_address`. Each proxy appends its peer's address to X-Forwarded-For, so only the entries at its end, which
 * trusted proxies wrote, are beyond a client's reach. Unless the owner has listed the proxies, only the last is believed.
 * If that leads to no address but a proxy's, it stays empty: all users behind that proxy would otherwise share one limit.
 */
function clientAddress({ trustedProxies }: Gateway): string {
  const ranges = [...new Set(trustedProxies ?? privateRanges)];
  return `  ${ranges.map((range) => `set_real_ip_from ${range};`).join('\n  ')}
  real_ip_header X-Forwarded-For;
  real_ip_recursive ${trustedProxies ? 'on' : 'off'};
  geo $is_proxy { default 0; ${ranges.map((range) => `${range} 1;`).join(' ')} }
  map $is_proxy $client_address { default $remote_addr; 1 ''; }
  map $http_x_forwarded_for $forwarded_for { default "$http_x_forwarded_for, $realip_remote_addr"; '' $realip_remote_addr; }`;
}

const requestMaps = `  map $http_x_forwarded_proto $forwarded_proto { default $http_x_forwarded_proto; '' $scheme; }
  map $http_x_forwarded_host $forwarded_host { default $http_x_forwarded_host; '' $host; }
  map "$forwarded_proto $http_host" $client_port { default 80; "~:(?<port>[0-9]+)$" $port; "~^https " 443; }
  map $http_x_forwarded_port $forwarded_port { default $http_x_forwarded_port; '' $client_port; }
  map "$request_method $http_access_control_request_method" $preflight { default 0; "~^OPTIONS ." 1; }
  map $preflight$upstream_http_access_control_allow_origin $cors_fallback { default ''; 0 *; }
  map $request_uri $verbatim_rest { default ''; "~^/+[a-z]+/+v1(?<rest>/.*)$" $rest; }
  map $uri $logged { default 1; ${healthPath} 0; }
  log_format request escape=json '{"time":"$time_iso8601","method":"$request_method","path":"$request_path",'
    '"status":$status,"upstream":"$upstream_addr","seconds":$request_time}';
  map $request_uri $request_path { "~^(?<path>[^?]*)" $path; }`;

const cors = [
  'proxy_hide_header Access-Control-Allow-Origin;',
  'proxy_hide_header Access-Control-Expose-Headers;',
  'add_header Access-Control-Allow-Origin * always;',
  'add_header Access-Control-Expose-Headers * always;',
  `if ($preflight) {
        add_header Access-Control-Allow-Origin *;
        add_header Access-Control-Allow-Methods "GET, HEAD, POST, PUT, PATCH, DELETE, OPTIONS";
        add_header Access-Control-Allow-Headers $http_access_control_request_headers;
        add_header Access-Control-Max-Age 3600;
        return 204;
      }`,
];

/** For a response that names no origin. The answer to a preflight is spared, since naming none is how it refuses. */
const fallbackCors = [
  'add_header Access-Control-Allow-Origin $cors_fallback always;',
  'add_header Access-Control-Expose-Headers $cors_fallback always;',
];

const needsKey = `if ($key_role = '') { ${refuse(401, 'No valid API key in the apikey header or parameter')} }`;
const accessChecks: Record<Route['access'], string[]> = {
  open: [],
  'any key': [needsKey],
  'service key': [needsKey, `if ($key_role != service_role) { ${refuse(403, 'This path needs the service key')} }`],
};

function proxyHeaders(overrides: Record<string, string>): string[] {
  return Object.entries({
    Host: '$http_host',
    Upgrade: '$http_upgrade',
    Connection: '$connection_upgrade',
    Authorization: '$authorization',
    'X-Forwarded-For': '$forwarded_for',
    'X-Forwarded-Proto': '$forwarded_proto',
    'X-Forwarded-Host': '$forwarded_host',
    'X-Forwarded-Port': '$forwarded_port',
    ...overrides,
  }).map(([name, value]) => `proxy_set_header ${name} "${value}";`);
}

const disabled = (upstream: Upstream): string => refuse(503, `The ${upstream} component is not enabled`);

function forward(route: Route, gateway: Gateway): string[] {
  const { to, rewrite, verbatim, headers, query, timeoutSeconds = 60 } = route;
  if (gateway.upstreams[to] === undefined) return [disabled(to)];
  const common = [
    ...proxyHeaders({ ...headers, ...(to === 'meta' && { [guardHeader]: plainToken(gateway.guardToken) }) }),
    `proxy_read_timeout ${timeoutSeconds}s;`,
    // Storage enforces its own limit on files.
    ...(to === 'storage' ? ['client_max_body_size 0;'] : []),
  ];
  if (verbatim) {
    const malformed = `if ($verbatim_rest = '') { ${refuse(400, 'The path is not in its plain form')} }`;
    return [malformed, ...common, `proxy_pass http://${to}$verbatim_rest;`];
  }
  return [
    ...(query === undefined ? [] : [`set $args ${query};`]),
    ...(rewrite === undefined ? [] : [`rewrite "(?s)^${rewrite[0]}(.*)" ${rewrite[1]}$1 break;`]),
    ...common,
    `proxy_pass http://${to};`,
  ];
}

function studio({ upstreams, guardToken }: Gateway): string[] {
  const login = ['auth_basic "Supabase Studio";', `auth_basic_user_file ${loginFile};`];
  // A `return` here would answer before the login is checked.
  if (upstreams.studio === undefined) return [...login, 'root /nonexistent;', 'try_files /none @no-studio;'];
  return [
    ...login,
    ...proxyHeaders({ Authorization: '', [guardHeader]: plainToken(guardToken) }),
    'proxy_pass http://studio;',
  ];
}

function location(match: string, directives: string[]): string {
  return `    location ${match} {\n      ${directives.join('\n      ')}\n    }`;
}

/** The gateway's nginx configuration. It holds the API keys, so it belongs in a Secret. */
export function gatewayConfig(gateway: Gateway): string {
  // Names are looked up while nginx runs, because a Service that is made again has a new address.
  const upstreams = Object.entries(gateway.upstreams).map(
    ([name, address]) =>
      `  upstream ${name} { zone ${name} 64k; server ${address} resolve max_fails=0; keepalive 16; keepalive_timeout 4s; }`,
  );
  const locations = [
    location(`= ${healthPath}`, [`return 200 '{"status":"healthy"}';`]),
    ...forbiddenPrefixes.map((prefix) => location(prefix, [refuse(403, 'This path is closed')])),
    ...routes.map((route) =>
      location(route.match, [
        ...(route.ownCors ? fallbackCors : cors),
        ...accessChecks[route.access],
        ...forward(route, gateway),
      ]),
    ),
    location('/', studio(gateway)),
    location('@no-studio', [disabled('studio')]),
  ];
  return nginxConfig(
    gateway,
    `  include ${gateway.scratch}/resolver.conf;
${keyMaps(gateway.keys)}
${clientAddress(gateway)}
${requestMaps}
${upstreams.join('\n')}
  server {
    ${listeners(gateway)}
    access_log ${gateway.accessLog} request if=$logged;
    if ($request_path ~* "%2f|%5c") { ${refuse(400, 'The path holds an escaped slash')} }
${locations.join('\n')}
  }`,
  );
}
