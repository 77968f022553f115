import { h } from 'preact';
import { t } from '../../core/i18n.js';
import { Chart } from '../../ui/chart.js';
import { box } from '../../ui/parts.js';

/** @import { ComponentChildren as Children } from 'preact' */
/** @import { Cluster, Sample } from '../../api/cluster.js' */

const MIN_POINTS = 25;

/**
 * A line for each node. Samples are lined up by their age, so the nodes' clocks do not matter.
 * @param {Cluster} cluster
 */
export function traffic({ nodes, sampleMs }) {
  const points = Math.max(MIN_POINTS, ...nodes.map(({ samples }) => samples.length));
  const now = Math.floor(Date.now() / sampleMs);
  const times = Array.from({ length: points }, (_, index) => ((now - points + 1 + index) * sampleMs) / 1000);
  /** @type {(Sample | undefined)[][]} */
  const lines = nodes.map(({ samples }) => times.map((_, index) => samples[index - points + samples.length]));

  /** @type {(value: (sample: Sample) => number) => (index: number) => number | null} */
  const total = (value) => (index) => {
    const known = lines.flatMap((line) => line[index] ?? []);
    return known.length ? known.reduce((sum, sample) => sum + value(sample), 0) : null;
  };
  /** @param {number} index */
  const meanLatency = (index) => {
    const requests = total((sample) => sample.requests)(index);
    return requests ? (total((sample) => sample.requests * sample.latencyMs)(index) ?? 0) / requests : null;
  };
  /** @type {(name: keyof Sample, title: string, unit: string, figureAt?: (index: number) => number | null) => Children} */
  const chart = (name, title, unit, figureAt = total((sample) => sample[name])) =>
    h(Chart, {
      title,
      unit,
      times,
      figureAt,
      series: lines.map((line) => line.map((sample) => sample?.[name] ?? null)),
    });

  return box(
    'charts',
    chart('requests', t('traffic.requests'), t('traffic.perSecond')),
    chart('latencyMs', t('traffic.latency'), 'ms', meanLatency),
    chart('connections', t('connections'), ''),
    chart('pushes', t('traffic.pushes'), t('traffic.perSecond')),
  );
}
