import { serverSettings } from '@trimtab/http-api';
import { accountsSettings } from '../accounts/accounts.ts';

export const restApiSettings = { ...serverSettings.shape, ...accountsSettings.shape };
