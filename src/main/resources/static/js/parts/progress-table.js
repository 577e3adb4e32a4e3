/** @import {JobProgress, Rebuild, TableProgress} from 'blockferry-wire' */
import { h } from '../dom.js';
import { compact, count, duration, joined, number } from '../format.js';
import { isActive } from '../states.js';
import { emptiedBadge, tableBadge, toneOf } from './export-state.js';
import { bar, share, table } from './widgets.js';

/** @param {JobProgress} progress */
export function progressTable(progress) {
  const runs = Object.entries(progress.tables).map(([name, run]) => ({ name, ...run }));
  return h('div', { class: 'progress-table' }, table(runs, (run) => run.name, [
    { title: 'Table', cell: (run) => [run.name, run.target_name !== run.name && h('small', {}, `as ${run.target_name}`)] },
    { title: 'State', cell: state },
    { title: 'Progress', cell: (run) => position(run.name, run) },
    { title: 'Behind', numeric: true, cell: lag },
    { title: 'Rows/s', numeric: true, cell: (run) => (isActive(run.state) ? compact(run.rows_per_second) : '–') },
    { title: 'Rows written', numeric: true, cell: rows },
    { title: 'Reorgs', numeric: true, cell: (run) => number(run.reorgs) },
  ]));
}

/** @param {TableProgress} run */
function state(run) {
  return run.reset_by_operation == null
    ? [tableBadge(run), run.rebuild && h('small', {}, rebuilding(run.rebuild))]
    : [emptiedBadge(), h('small', {}, `by reset ${run.reset_by_operation}`)];
}

/** @param {TableProgress} run */
function rows({ rows_written: written, rows_retired: retired }) {
  const meaning = 'Rows of replaced blocks, which this job deleted or marked as deleted.';
  return [number(written), retired > 0 && h('small', { title: meaning }, `${number(retired)} retired by reorgs`)];
}

/** @param {string} name @param {TableProgress} run */
function position(name, run) {
  const { current_block: current, blocks_behind: behind } = run;
  const label = `Progress of ${name}`;
  if (current == null) {
    return [bar(toneOf(run), 0, label), h('small', {}, run.reset_by_operation == null ? 'No block yet' : 'No rows')];
  }
  const goal = run.end_block ?? current + (behind ?? 0);
  const left = run.state === 'CATCHING_UP' && behind != null && run.blocks_per_second > 0 && `${duration(behind / run.blocks_per_second)} left`;
  return [
    bar(toneOf(run), share(run.start_block ?? 0, current, goal), label),
    h('small', {}, joined(`Block ${number(current)}${goal > current ? ` of ${number(goal)}` : ''}`, left)),
  ];
}

/** @param {Rebuild} rebuild */
function rebuilding({ switch_block: block, waits_for: other }) {
  return other ? `Rebuilt; switches with ${other}` : `Rebuilding; switches at block ${number(block)} or later`;
}

/** @param {TableProgress} run */
export function lag(run) {
  if (!isActive(run.state) || run.blocks_behind == null) {
    return '–';
  }
  return [count(run.blocks_behind, 'block'), run.seconds_behind ? h('small', {}, duration(run.seconds_behind)) : null];
}
