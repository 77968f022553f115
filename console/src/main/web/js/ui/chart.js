import { h } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import UPlot from 'uplot';
import { dateTime, number } from '../core/format.js';
import { useTheme } from '../core/theme.js';
import { box, card, span } from './parts.js';

const HEIGHT = 140;
const COLORS = ['#14a394', '#6d7ff2', '#e0912f', '#d8659f', '#3ba3e0', '#8fae2b', '#a070e0', '#e0634f', '#8492a6'];

/** @param {number} series */
export const colorOf = (series) => COLORS[series % COLORS.length];

/** @param {number} seconds */
const clock = (seconds) => dateTime(seconds * 1000).slice(11);

/**
 * Lines over time. The heading gives the newest figure, or the one under the pointer.
 * @param {object} props
 * @param {string} props.title
 * @param {string} props.unit
 * @param {number[]} props.times in seconds
 * @param {(number | null)[][]} props.series
 * @param {(index: number) => number | null} props.figureAt
 */
export function Chart({ title, unit, times, series, figureAt }) {
  const element = useRef(/** @type {HTMLDivElement | null} */ (null));
  const plot = useRef(/** @type {UPlot | null} */ (null));
  const [pointed, setPointed] = useState(/** @type {number | null} */ (null));
  const theme = useTheme();

  useEffect(() => {
    const parent = /** @type {HTMLElement} */ (element.current);
    const chart = new UPlot(options(parent, series.length, setPointed), [times, ...series], parent);
    const resizes = new ResizeObserver(() => chart.setSize({ width: parent.clientWidth, height: HEIGHT }));
    resizes.observe(parent);
    plot.current = chart;
    return () => {
      resizes.disconnect();
      chart.destroy();
    };
  }, [theme, series.length]);
  useEffect(() => plot.current?.setData([times, ...series]));

  const figure = figureAt(pointed ?? times.length - 1);
  return card(
    title,
    [
      pointed !== null && span('muted small', clock(times[pointed])),
      span('figure', figure === null ? '–' : number(figure), h('small', null, unit)),
    ],
    box('chart', h('div', { ref: element, role: 'img', 'aria-label': title })),
  );
}

/**
 * @param {HTMLElement} parent
 * @param {number} lines
 * @param {(index: number | null) => void} onPoint
 * @returns {UPlot.Options}
 */
function options(parent, lines, onPoint) {
  const style = getComputedStyle(parent);
  const axis = { stroke: style.getPropertyValue('--muted'), font: `11px ${style.fontFamily}`, ticks: { show: false } };
  const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumSignificantDigits: 3 });
  return {
    width: parent.clientWidth,
    height: HEIGHT,
    padding: [8, 16, 0, 0],
    legend: { show: false },
    cursor: { y: false, drag: { x: false, y: false }, sync: { key: 'charts' } },
    hooks: { setCursor: [(chart) => onPoint(chart.cursor.idx ?? null)] },
    scales: { y: { range: (_chart, _min, max) => [0, max ? max * 1.15 : 1] } },
    axes: [
      {
        ...axis,
        size: 26,
        space: 70,
        incrs: [60, 120, 300, 600],
        grid: { show: false },
        values: (_, ticks) => ticks.map((tick) => clock(tick).slice(0, 5)),
      },
      {
        ...axis,
        size: 44,
        space: 32,
        grid: { stroke: style.getPropertyValue('--line'), width: 1 },
        values: (_, ticks) => ticks.map(compact.format),
      },
    ],
    series: [
      {},
      ...Array.from({ length: lines }, (_, i) => ({
        stroke: colorOf(i),
        width: 1.5,
        points: { show: false },
      })),
    ],
  };
}
