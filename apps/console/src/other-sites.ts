// What keeps other web sites from using the console with its user's cookie.
import type { IncomingMessage } from 'node:http';
import type { Settings } from './settings.ts';

/** Mantine writes its theme into a style element. Styles can load nothing from elsewhere, whoever wrote them. */
const contentPolicy = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'none'",
];

export const protectiveHeaders = new Map([
  ['cache-control', 'no-store'],
  ['content-security-policy', contentPolicy.join('; ')],
  ['cross-origin-opener-policy', 'same-origin'],
  ['cross-origin-resource-policy', 'same-origin'],
  ['referrer-policy', 'same-origin'],
  ['x-content-type-options', 'nosniff'],
  ['x-frame-options', 'DENY'],
]);

/**
 * Why a request is refused, if it is. Any site may link to a view, but only the page may call the API. SameSite is not
 * enough for that, since a sibling host and another port of loopback both count as the same site.
 */
export function refusalOf({ headers }: IncomingMessage, settings: Settings, isCall: boolean): string | undefined {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = headers;
  // A site can point a name of its own at loopback, and would then be its own origin here.
  if (!settings.KUBERNETES_URL && !/^(127\.0\.0\.1|localhost)(:\d+)?$/.test(host))
    return 'This console answers only as 127.0.0.1 or localhost.';
  const ownHosts = [host, URL.parse(settings.PUBLIC_URL ?? '')?.host ?? host];
  const isOwnOrigin = origin === undefined || ownHosts.includes(URL.parse(origin)?.host ?? 'none');
  const isOwn = isOwnOrigin && (site === 'same-origin' || site === 'none');
  return isCall && !isOwn ? 'Other sites may not call the console.' : undefined;
}
