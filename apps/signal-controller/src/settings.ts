import { serverSettings } from '@trimtab/http-api';
import { databaseSettings } from '@trimtab/postgres';
import { durationMs } from '@trimtab/reconcile-kit';
import { z } from 'zod';

/** A Secret made from a file keeps the file's last line break, which no header can carry. */
const token = z.string().trim().regex(/^\S+$/, 'must be one word').optional();

const duration = z
  .string()
  .regex(/^[1-9]\d{0,5}[smhd]$/, 'must be a whole number with s, m, h or d, such as 24h')
  .transform(durationMs);

const labelsAndKinds = z
  .string()
  .transform((list) => list.split(',').filter((pair) => pair.trim() !== ''))
  .pipe(z.array(z.string().regex(/^\s*\w+\s*=\s*\w+\s*$/, 'must be label=Kind pairs, with commas')))
  .transform((pairs) => pairs.map((pair) => pair.replaceAll(/\s/g, '').split('=') as [label: string, kind: string]));

const defaultTargetLabels = [
  'deployment=Deployment',
  'daemonset=DaemonSet',
  'statefulset=StatefulSet',
  'job_name=Job',
  'cronjob=CronJob',
  'horizontalpodautoscaler=HorizontalPodAutoscaler',
  'persistentvolumeclaim=PersistentVolumeClaim',
  'persistentvolume=PersistentVolume',
  'pod=Pod',
  'node=Node',
];

export const settingsSchema = z.object({
  ...serverSettings.shape,
  ...databaseSettings.shape,
  SERVER_PORT: serverSettings.shape.SERVER_PORT.unwrap().default(8092),
  WEBHOOK_TOKEN: token,
  AUDIT_TOKEN: token,
  AUDIT_BACKLOG_LIMIT: z.coerce.number().int().min(1).default(10_000),
  TARGET_LABELS: labelsAndKinds.prefault(defaultTargetLabels.join()),
  SIGNAL_TTL: duration.prefault('24h'),
  SIGNAL_MAPPINGS_FILE: z.string().optional(),
  POLICY_DIR: z.string().optional(),
  POLICY_TIMEOUT_MS: z.coerce.number().int().min(10).max(60_000).default(2000),
});

export type Settings = z.infer<typeof settingsSchema>;
