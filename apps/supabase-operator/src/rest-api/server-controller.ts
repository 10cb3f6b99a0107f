import { Controller, Get, Header, Inject } from '@nestjs/common';
import { healthBody, type Of } from './bodies.ts';
import { Answers, AnswersText } from './routes.ts';

export const scrapeToken = Symbol('scrape');

/** The routes that need no token. */
@Controller()
export class ServerController {
  @Inject(scrapeToken) private readonly scrape!: () => Promise<string>;

  @Get('healthz')
  @Answers(200, 'Show that the server answers', healthBody)
  health(): Of<typeof healthBody> {
    return { status: 'healthy', time: new Date().toISOString() };
  }

  @Get('metrics')
  @Header('content-type', 'text/plain; version=0.0.4; charset=utf-8')
  @AnswersText("Read the operator's metrics, in Prometheus' format")
  metrics(): Promise<string> {
    return this.scrape();
  }
}
