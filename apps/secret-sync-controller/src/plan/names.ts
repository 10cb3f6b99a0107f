import { storeRules, type StoreKind } from '../stores/rules.ts';

export interface Naming {
  readonly environment: string;
  readonly suffix?: string;
  readonly parameterPath?: string;
}

export function remoteName(store: StoreKind, prefix: string, key: string, naming: Naming): string {
  switch (store) {
    case 'aws-parameter-store':
      return `${naming.parameterPath ?? `/${prefix}/${naming.environment}`}/${key.replace(/[./]/g, '_')}`;
    case 'azure-app-configuration':
      return `${prefix}:${naming.environment}:${key}`;
    case 'azure-key-vault':
      return secretName(prefix, key, naming.suffix).replaceAll('_', '-');
    default:
      return secretName(prefix, key, naming.suffix);
  }
}

/** For a filled-in template of `secrets.files`. Its `/` stays where the store has folders. */
export function templatedName(store: StoreKind, prefix: string, name: string, { suffix }: Naming): string {
  const whole = [prefix, name, suffix].filter(Boolean).join('-');
  if (store === 'kubernetes') return whole.toLowerCase().replace(/[/_]/g, '-');
  const parts = storeRules[store].hasFolders ? whole.split('/') : [whole.replaceAll('/', '-')];
  return parts
    .map((part) => remoteName(store, '', part, { environment: '' }))
    .filter(Boolean)
    .join('/');
}

function secretName(prefix: string, key: string, suffix = ''): string {
  return `${prefix}-${key}-${suffix}`
    .replace(/[^\p{L}\p{N}_-]/gu, '_')
    .replace(/-+/g, '-')
    .replace(/^-|-$/g, '');
}
