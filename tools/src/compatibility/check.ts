// Fails if the working tree has removed or narrowed anything that the last release offers.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { z } from 'zod';
import { unsettled } from './breaks.ts';
import { snapshotFolder } from './release.ts';
import { breaksSince } from './snapshot.ts';

const acceptedSchema = z.array(z.strictObject({ reason: z.string().min(1), findings: z.array(z.string()).min(1) }));
const accepted = acceptedSchema.parse(parse(readFileSync(join(snapshotFolder, 'accepted.yaml'), 'utf8')) ?? []);

const problems = unsettled(await breaksSince(snapshotFolder), accepted);
if (problems.length > 0) {
  console.error(`These differ from the last release. docs/compatibility.md says what to do.\n${problems.join('\n')}`);
  process.exitCode = 1;
}
