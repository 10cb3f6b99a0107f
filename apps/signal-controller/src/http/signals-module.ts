import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import type { AppContext } from '@trimtab/controller-host';
import type { Api } from '@trimtab/http-api';
import { Manager } from '@trimtab/reconcile-kit';
import { AuditStore } from '../audit/audit-store.ts';
import { Intake } from '../intake/intake.ts';
import type { Settings } from '../settings.ts';
import { AuditController } from './audit-controller.ts';
import { settingsToken, TokenGuard } from './token-guard.ts';
import { WebhookController } from './webhook-controller.ts';

@Module({
  controllers: [WebhookController, AuditController],
  providers: [{ provide: APP_GUARD, useClass: TokenGuard }],
})
class SignalsModule {}

export function signalsApi(
  { manager, settings }: AppContext<Settings>,
  intake: Intake,
  audit: AuditStore | undefined,
): Api {
  const providers = [
    { provide: Manager, useValue: manager },
    { provide: settingsToken, useValue: settings },
    { provide: Intake, useValue: intake },
    ...(audit ? [{ provide: AuditStore, useValue: audit }] : []),
  ];
  return { module: { module: SignalsModule, providers } };
}
