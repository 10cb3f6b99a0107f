import {
  Inject,
  Module,
  type BeforeApplicationShutdown,
  type DynamicModule,
  type OnApplicationShutdown,
} from '@nestjs/common';
import { Manager, settleWithin } from '@trimtab/reconcile-kit';
import { Telemetry } from './telemetry.ts';

const telemetryFlushMs = 2000;

@Module({})
export class HostModule implements BeforeApplicationShutdown, OnApplicationShutdown {
  @Inject(Manager) private readonly manager!: Manager;
  @Inject(Telemetry) private readonly telemetry!: Telemetry;

  static around(manager: Manager, telemetry: Telemetry): DynamicModule {
    const providers = [
      { provide: Manager, useValue: manager },
      { provide: Telemetry, useValue: telemetry },
    ];
    return { module: HostModule, providers };
  }

  /** Nest calls this while the HTTP server still answers, so metrics can be scraped throughout the drain. */
  beforeApplicationShutdown(): Promise<void> {
    return this.manager.stop();
  }

  onApplicationShutdown(): Promise<void> {
    return settleWithin(this.telemetry.shutDown(), telemetryFlushMs);
  }
}
