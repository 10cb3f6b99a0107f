import type { DynamicModule } from '@nestjs/common';
import type { NestFastifyApplication } from '@nestjs/platform-fastify';

export interface Api {
  module: DynamicModule;
  /** Called before routes are registered. */
  configure?: (server: NestFastifyApplication) => void;
}

export interface ApiOptions {
  /** Import the module in here. Node cannot load decorators from source, and an API that is off needs none. */
  load: () => Promise<Api>;
  /** In bytes. A larger body is refused with 413. */
  bodyLimit: number;
  /** Starts the names of the request metrics. */
  metricPrefix: string;
}
