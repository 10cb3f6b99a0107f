import type { LoggerService } from '@nestjs/common';
import { pino, type Logger } from 'pino';

/** One JSON object per line on standard output. */
export function createLog(app: string, level: string): Logger {
  return pino({
    level,
    base: { app },
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label) => ({ level: label }) },
  });
}

/** Nest's own messages in the same format. What it says at start is routine, so that goes to `debug`. */
export function nestLogger(log: Logger): LoggerService {
  const at =
    (level: 'debug' | 'warn' | 'error') =>
    (message: unknown): void =>
      log[level]({ source: 'nest' }, String(message));
  return { log: at('debug'), warn: at('warn'), error: at('error') };
}
