import { SecretManagerConfig } from './config.ts';

export const resources = [SecretManagerConfig];
