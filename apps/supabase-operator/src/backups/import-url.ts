/** A database to import. */
export interface ImportSource {
  /** The URL without its login. */
  location: string;
  /** The variables with which libpq logs in. In a URL, the password would be on a command line and in error messages. */
  login: Record<string, string>;
}

const variables = new Map([
  ['user', 'PGUSER'],
  ['password', 'PGPASSWORD'],
  ['sslmode', 'PGSSLMODE'],
  ['sslrootcert', 'PGSSLROOTCERT'],
  ['sslnegotiation', 'PGSSLNEGOTIATION'],
  ['channel_binding', 'PGCHANNELBINDING'],
  ['options', 'SOURCE_OPTIONS'],
]);

const transactionPoolerPort = '6543';

function decoded(parts: string[]): string[] | undefined {
  try {
    return parts.map(decodeURIComponent);
  } catch {
    return undefined;
  }
}

/** Reads a Postgres URL. A problem never quotes it, since any part of a malformed one may be the password. */
export function parseImportUrl(text: string): ImportSource | { problem: string } {
  if (!/^postgres(ql)?:\/\//.test(text)) return { problem: 'must start with postgresql://' };
  if (text.includes('[YOUR-PASSWORD]')) return { problem: 'still has [YOUR-PASSWORD] in place of the password' };
  const url = URL.parse(text);
  const parts = url && decoded([url.username, url.password, url.pathname.slice(1), url.search.slice(1)]);
  if (!url || !parts || text.includes('#') || /@/.test(url.pathname + url.search) || parts.join().includes('\0'))
    return { problem: 'is malformed. Write the characters / ? # @ % of a password as %2F %3F %23 %40 %25' };
  const host = url.hostname.replace(/^\[|\]$/g, '');
  if (!/^[\w.:-]+$/.test(host)) return { problem: 'must name one host' };
  const isSupabase = /\.supabase\.(co|com)$/.test(host);
  if (isSupabase && url.port === transactionPoolerPort)
    return {
      problem: 'is that of the transaction pooler, which pg_dump cannot use. Take the session pooler, on port 5432',
    };

  const [user = '', password = '', database = ''] = parts;
  const login: Record<string, string> = {
    PGHOST: host,
    PGPORT: url.port || '5432',
    PGUSER: user,
    PGPASSWORD: password,
    PGSSLMODE: isSupabase ? 'require' : 'prefer',
  };
  // To libpq, a plus is no space. Parameters that only other drivers know, such as Prisma's, are passed over.
  for (const [name, value] of new URLSearchParams(url.search.replaceAll('+', '%2B'))) {
    if (name === 'sslcert' || name === 'sslkey' || (name === 'sslrootcert' && value !== 'system'))
      return { problem: `has ${name}, which names a file that the import does not have` };
    const variable = variables.get(name);
    if (variable !== undefined) login[variable] = value;
  }
  if (!login.PGUSER) return { problem: 'must name a user' };
  login.PGDATABASE = database || login.PGUSER;
  return { location: `postgresql://${url.host}/${encodeURIComponent(login.PGDATABASE)}`, login };
}
