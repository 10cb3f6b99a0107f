import { SignalProcessing } from './signal-processing.ts';

export const resources = [SignalProcessing];
