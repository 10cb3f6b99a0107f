// These only compute. The page then creates the objects, as the user.
import { Body, Controller, HttpCode, Post, UseGuards } from '@nestjs/common';
import type { RecordCheck, ZonePreview } from '@trimtab/console-core';
import { apexSchema, recordSpecs, type RecordType } from '@trimtab/zone-data/specs';
import { z } from 'zod';
import { SignedIn, UsersName } from '../sessions/signed-in.ts';
import { checkRecord, type RecordDraft } from './check-record.ts';
import { previewZone, type Upload } from './zone-preview.ts';

const recordTypes = Object.keys(recordSpecs) as RecordType[];
const short = z.string().max(1000, 'a name, a type or a TTL has at most 1,000 characters');

const draft: z.ZodType<RecordDraft> = z.object({
  zone: apexSchema,
  fields: z.object({
    name: short,
    type: short,
    ttl: short,
    values: z.string().max(250_000, "a record's values have at most 250,000 characters"),
  }),
  kind: z.enum(recordTypes).optional(),
  neighbours: z
    .array(
      z.union(recordTypes.map((kind) => z.object({ kind: z.literal(kind), name: short, spec: recordSpecs[kind] }))),
    )
    .max(1000),
});

const upload: z.ZodType<Upload> = z.object({ fileName: short, content: z.string(), zoneName: short.optional() });

@Controller('api/dns')
@UseGuards(SignedIn)
export class DnsController {
  @Post('record')
  @HttpCode(200)
  check(@Body({ schema: draft }) body: RecordDraft): RecordCheck {
    return checkRecord(body);
  }

  @Post('zone-file')
  @HttpCode(200)
  preview(@UsersName() user: string, @Body({ schema: upload }) body: Upload): Promise<ZonePreview> {
    return previewZone(user, body);
  }
}
