import {
  ValueType,
  type Attributes,
  type BatchObservableCallback,
  type Meter,
  type Observable,
  type ObservableCallback,
} from '@opentelemetry/api';
import { millisToHrTime } from '@opentelemetry/core';
import {
  AggregationTemporality,
  DataPointType,
  type GaugeMetricData,
  type MetricDescriptor,
} from '@opentelemetry/sdk-metrics';

/**
 * Observable gauges that hold just what was observed for this collection. The SDK's own repeat every series that they
 * have ever seen, so an alert on a deleted object would never end, and they take no new series after the 2,000th.
 */
export class LiveGauges {
  readonly #descriptors = new Map<Observable, MetricDescriptor>();
  readonly #callbacks = new Map<ObservableCallback | BatchObservableCallback, BatchObservableCallback>();

  /** A meter with these gauges, and the given meter's other instruments. */
  around(meter: Meter): Meter {
    return {
      createCounter: meter.createCounter.bind(meter),
      createGauge: meter.createGauge.bind(meter),
      createHistogram: meter.createHistogram.bind(meter),
      createUpDownCounter: meter.createUpDownCounter.bind(meter),
      createObservableCounter: meter.createObservableCounter.bind(meter),
      createObservableUpDownCounter: meter.createObservableUpDownCounter.bind(meter),
      createObservableGauge: (name, { description = '', unit = '' } = {}) =>
        this.#create({ name, description, unit, valueType: ValueType.DOUBLE }),
      addBatchObservableCallback: (callback, observables) => {
        if (!observables.every((each) => this.#descriptors.has(each))) throw new Error('a batch takes only gauges');
        this.#callbacks.set(callback, callback);
      },
      removeBatchObservableCallback: (callback) => void this.#callbacks.delete(callback),
    };
  }

  /** A callback that throws, as one over a cache that is still loading does, costs only its own series. */
  async collect(): Promise<GaugeMetricData[]> {
    const metrics = new Map<string, GaugeMetricData>();
    const seen = new Set<string>();
    const now = millisToHrTime(Date.now());
    const observe = (gauge: Observable, value: number, attributes: Attributes = {}): void => {
      const descriptor = this.#descriptors.get(gauge);
      const series = JSON.stringify([descriptor?.name, attributes]);
      // A scrape may hold a series only once.
      if (!descriptor || seen.has(series)) return;
      seen.add(series);
      const metric = metrics.get(descriptor.name) ?? {
        descriptor,
        dataPointType: DataPointType.GAUGE,
        aggregationTemporality: AggregationTemporality.CUMULATIVE,
        dataPoints: [],
      };
      metric.dataPoints.push({ startTime: now, endTime: now, attributes, value });
      metrics.set(descriptor.name, metric);
    };
    await Promise.allSettled(this.#callbacks.values().map(async (callback) => callback({ observe })));
    return [...metrics.values()];
  }

  #create(descriptor: MetricDescriptor): Observable {
    const gauge: Observable = {
      addCallback: (callback) =>
        void this.#callbacks.set(callback, (result) =>
          callback({ observe: (value, attributes) => result.observe(gauge, value, attributes) }),
        ),
      removeCallback: (callback) => void this.#callbacks.delete(callback),
    };
    this.#descriptors.set(gauge, descriptor);
    return gauge;
  }
}
