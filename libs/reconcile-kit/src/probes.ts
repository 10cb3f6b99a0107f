// Apart from the index, so that a program that serves no metrics does not load OpenTelemetry's SDK.
export { Metrics } from './probes/metrics.ts';
export { probes, serveProbes, type ProbeAnswer, type ProbeOptions, type ProbeServer } from './probes/probes.ts';
export { observeProcess } from './probes/process-metrics.ts';
