import { Controller, Get, Header, Inject } from '@nestjs/common';
import { HealthCheckService, HealthIndicatorService, type HealthCheckResult } from '@nestjs/terminus';
import { Manager } from '@trimtab/reconcile-kit';
import { Telemetry } from './telemetry.ts';

@Controller()
export class Probes {
  @Inject(HealthCheckService) private readonly health!: HealthCheckService;
  @Inject(HealthIndicatorService) private readonly indicators!: HealthIndicatorService;
  @Inject(Manager) private readonly manager!: Manager;
  @Inject(Telemetry) private readonly telemetry!: Telemetry;

  /** It checks nothing outside the process, since a restart would cure none of that. */
  @Get('healthz')
  alive(): Promise<HealthCheckResult> {
    return this.health.check([]);
  }

  @Get('readyz')
  ready(): Promise<HealthCheckResult> {
    const { problems, leading, share } = this.manager;
    const controllers = this.indicators.check('controllers');
    return this.health.check([
      () => (problems.length === 0 ? controllers.up({ leading, share }) : controllers.down({ problems })),
    ]);
  }

  @Get('metrics')
  @Header('content-type', 'text/plain; version=0.0.4; charset=utf-8')
  metrics(): Promise<string> {
    return this.telemetry.scrape();
  }
}
