import { readFileSync } from 'node:fs';
import { SettingsError } from '@trimtab/controller-host';
import { messageOf } from '@trimtab/reconcile-kit';
import { parse } from 'yaml';
import { z } from 'zod';
import { textMap } from '../api/context.ts';
import type { SignalStatus } from '../api/signal-processing.ts';

/** From the name of a prediction to the name of what it predicts. */
export type Predictions = ReadonlyMap<string, string>;

const mappingsFile = z.object({ proactive_signal_mappings: textMap.nullable() });
const usualPredictions = {
  PredictedOOMKill: 'OOMKilled',
  PredictedCPUThrottling: 'CPUThrottling',
  PredictedDiskPressure: 'DiskPressure',
  PredictedNodeNotReady: 'NodeNotReady',
};

export function readPredictions(file: string | undefined): Predictions {
  if (file === undefined) return new Map(Object.entries(usualPredictions));
  try {
    const { success, data, error } = mappingsFile.safeParse(parse(readFileSync(file, 'utf8')));
    if (!success) throw new Error(z.prettifyError(error));
    return new Map(Object.entries(data.proactive_signal_mappings ?? {}));
  } catch (error) {
    throw new SettingsError(`Bad setting. SIGNAL_MAPPINGS_FILE: ${messageOf(error)}`, { cause: error });
  }
}

export function modeOf(name: string, predictions: Predictions): SignalStatus['signalClassification'] {
  const predicted = predictions.get(name);
  if (predicted === undefined) return { signalMode: 'reactive', signalName: name };
  return { signalMode: 'proactive', signalName: predicted, sourceSignalName: name };
}
