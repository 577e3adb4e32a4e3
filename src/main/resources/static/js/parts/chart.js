/**
 * A step chart over time: a point holds until the next, as the API's samples do.
 *
 * @typedef {{at: number, value: number}} Point
 * @typedef {{name: string, points: Point[]}} Series
 */

import { h, svg } from '../dom.js';
import { compact, number, time } from '../format.js';
import { card, empty } from './widgets.js';

const SIZE = 600;
const COLOURS = 6;
const SLICES = 60;
const SHORTEST_MS = 60_000;

/** @param {string} title @param {Series[]} series @param {{end: number, minutes: number}} span at most */
export function chart(title, series, { end, minutes }) {
  const all = series.flatMap(({ points }) => points);
  if (all.length === 0) {
    return card(title, empty('No samples yet.'));
  }
  const first = all.reduce((earliest, { at }) => Math.min(earliest, at), end - SHORTEST_MS);
  const start = Math.max(first, end - minutes * 60_000);
  const shown = series.map(({ name, points }) => ({ name, points: since(start, points) }));
  const peak = shown.flatMap(({ points }) => points).reduce((most, { value }) => Math.max(most, value), 0);
  const top = roundUp(peak);
  const x = (/** @type {number} */ at) => ((SIZE * (Math.min(at, end) - start)) / (end - start)).toFixed(1);
  const y = (/** @type {number} */ value) => (SIZE * (1 - value / top)).toFixed(1);

  const lines = shown.map(({ points }, index) => points.length > 0 && svg('path', {
    class: colour(index),
    d: `M${x(points[0].at)} ${y(points[0].value)}${points.map(({ at, value }) => `H${x(at)}V${y(value)}`).join('')}H${SIZE}`,
  }));
  const slices = Array.from({ length: SLICES }, (_, slice) =>
    svg('rect', { x: (slice * SIZE) / SLICES, width: SIZE / SLICES, height: SIZE },
      svg('title', {}, reading(shown, start + ((slice + 0.5) * (end - start)) / SLICES))));
  const description = `${title} since ${time(start)}, at most ${number(peak)}. ${reading(shown, end)}`;

  return card(title,
    h('figure', { class: 'chart' },
      axis('values', [top, top / 2, 0].map(compact)),
      svg('svg', { viewBox: `0 0 ${SIZE} ${SIZE}`, preserveAspectRatio: 'none', role: 'img', 'aria-label': description },
        svg('path', { class: 'grid', d: [0, SIZE / 2, SIZE].map((level) => `M0 ${level}H${SIZE}`).join('') }), lines, slices),
      axis('times', [start, (start + end) / 2, end].map(time))),
    h('ul', { class: 'row legend' }, series.map(({ name }, index) => h('li', { class: colour(index) }, name))));
}

/** @param {number} index */
const colour = (index) => `series-${index % COLOURS}`;

/** @param {string} kind @param {string[]} labels */
const axis = (kind, labels) => h('div', { class: `axis ${kind}`, 'aria-hidden': 'true' }, labels.map((label) => h('span', {}, label)));

/** The points from the start on, beginning with the one that held then. @param {number} start @param {Point[]} points */
function since(start, points) {
  const held = points.findLast(({ at }) => at < start);
  return [...(held ? [{ at: start, value: held.value }] : []), ...points.filter(({ at }) => at >= start)];
}

/** @param {Series[]} series @param {number} moment */
function reading(series, moment) {
  const values = series.map(({ name, points }) => `${name}: ${number(points.findLast(({ at }) => at <= moment)?.value)}`);
  return [time(moment), ...values].join('\n');
}

/** A round number whose half is round too. @param {number} peak */
function roundUp(peak) {
  const least = Math.max(peak, 4);
  const unit = 10 ** Math.floor(Math.log10(least));
  return unit * ([1, 2, 4, 6, 8].find((step) => step * unit >= least) ?? 10);
}
