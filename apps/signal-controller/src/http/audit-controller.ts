import { Controller, Get, Inject, NotFoundException, Optional, Query } from '@nestjs/common';
import { RetryLater } from '@trimtab/http-api';
import { Manager, messageOf } from '@trimtab/reconcile-kit';
import { z } from 'zod';
import { AuditStore } from '../audit/audit-store.ts';
import { TokenIn } from './token-guard.ts';

const mostEvents = 1000;
const badLimit = `limit must be from 1 to ${mostEvents}`;
const badOffset = 'offset must be a whole number, from 0';

const eventsQuery = z.object({
  correlation_id: z.string('one correlation_id is required').min(1, 'one correlation_id is required'),
  limit: z.coerce.number(badLimit).int(badLimit).min(1, badLimit).max(mostEvents, badLimit).default(mostEvents),
  offset: z.coerce.number(badOffset).int(badOffset).min(0, badOffset).default(0),
});

@Controller('api/v1/audit')
export class AuditController {
  @Optional() @Inject(AuditStore) private readonly store?: AuditStore;
  @Inject(Manager) private readonly manager!: Manager;

  @Get('events')
  @TokenIn(['AUDIT_TOKEN', 'WEBHOOK_TOKEN'])
  async events(
    @Query({ schema: eventsQuery }) query: z.infer<typeof eventsQuery>,
  ): Promise<{ events: object[]; count: number }> {
    if (!this.store) throw new NotFoundException('this route is off until DB_HOST is set');
    const events = await this.store.find(query.correlation_id, query).catch((error: unknown) => {
      this.manager.log.warn({ cause: messageOf(error) }, 'could not read audit events');
      throw new RetryLater(503, "Postgres did not answer: the controller's log has the cause");
    });
    return { events, count: events.length };
  }
}
