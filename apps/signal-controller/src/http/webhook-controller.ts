import { BadRequestException, Body, Controller, HttpCode, Inject, Post } from '@nestjs/common';
import { RetryLater } from '@trimtab/http-api';
import { Manager, messageOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { cut } from '../api/limits.ts';
import { AuditBacklogFull } from '../audit/audit-backlog.ts';
import { alertSchema, episodeOfAlert } from '../intake/alerts.ts';
import { Intake } from '../intake/intake.ts';
import type { Settings } from '../settings.ts';
import { settingsToken, TokenIn } from './token-guard.ts';

const mostAlerts = 5000;
const backlogRetrySeconds = 10;
const notADelivery = 'the body must be an object with a list named alerts';

/** Each alert is checked apart, so that a bad one holds up no other. */
const delivery = z.object(
  {
    alerts: z.array(z.unknown(), notADelivery).max(mostAlerts, `a delivery has at most ${mostAlerts} alerts`),
    truncatedAlerts: z.number().catch(0),
  },
  notADelivery,
);

@Controller('api/v1/signals')
export class WebhookController {
  @Inject(Intake) private readonly intake!: Intake;
  @Inject(Manager) private readonly manager!: Manager;
  @Inject(settingsToken) private readonly settings!: Settings;

  @Post('alertmanager')
  @TokenIn(['WEBHOOK_TOKEN'])
  @HttpCode(200)
  async receive(
    @Body({ schema: delivery }) body: z.infer<typeof delivery>,
  ): Promise<{ created: number; correlation_ids: string[] }> {
    const { log } = this.manager;
    if (body.truncatedAlerts > 0) log.warn({ left: body.truncatedAlerts }, "Alertmanager's max_alerts left alerts out");
    const alerts = body.alerts.map((alert) => alertSchema.safeParse(alert));
    const episodes = alerts.flatMap(({ data }) => (data ? [episodeOfAlert(data, this.settings.TARGET_LABELS)] : []));

    // Of all refusals, Alertmanager soon retries only a 5xx.
    const created = await this.intake.open(episodes, { senderRetries: true }).catch((error: unknown) => {
      log.warn({ cause: messageOf(error) }, 'refused a delivery for now');
      const seconds = error instanceof AuditBacklogFull ? backlogRetrySeconds : 1;
      throw new RetryLater(503, `not every alert has its signal yet: ${messageOf(error)}`, seconds);
    });

    const firstBad = alerts.findIndex(({ success }) => !success);
    const [issue] = alerts[firstBad]?.error?.issues ?? [];
    if (issue) {
      const place = cut(z.core.toDotPath(['alerts', firstBad, ...issue.path]), 300);
      throw new BadRequestException(
        `${place}: ${issue.message}. ${episodes.length} of ${alerts.length} alerts were taken`,
      );
    }
    return { created, correlation_ids: episodes.map(({ id }) => id) };
  }
}
