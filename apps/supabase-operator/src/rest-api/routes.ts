import { applyDecorators, HttpCode } from '@nestjs/common';
import { ApiOperation, ApiResponse } from '@nestjs/swagger';
import type { z } from 'zod';
import { messageBody } from './bodies.ts';

/** SupaControl serves the first prefix, and its design note promised the second. */
export const underBothPrefixes = (path: string): string[] => [`api/v1/${path}`, `api/${path}`];

export function Answers(status: number, summary: string, body: z.ZodType): MethodDecorator {
  return applyDecorators(
    HttpCode(status),
    ApiOperation({ summary }),
    ApiResponse({ status, description: 'Success', standardSchema: body }),
  );
}

export function AnswersText(summary: string): MethodDecorator {
  const content = { 'text/plain': { schema: { type: 'string' } } };
  return applyDecorators(ApiOperation({ summary }), ApiResponse({ status: 200, description: 'Success', content }));
}

export function Refuses(reasons: Record<number, string>): MethodDecorator {
  return applyDecorators(
    ...Object.entries(reasons).map(([status, description]) =>
      ApiResponse({ status: Number(status), description, standardSchema: messageBody }),
    ),
  );
}
