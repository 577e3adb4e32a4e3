/** @import {Export, JobProgress, Problem, TableProgress} from 'blockferry-wire' */
import { h } from '../dom.js';
import { compact, count, exportAddress, joined, number, route } from '../format.js';
import { isActive } from '../states.js';
import { exportBadge } from './export-state.js';
import { problemBadge } from './problem-list.js';
import { lag } from './progress-table.js';
import { table } from './widgets.js';

/** Those with problems come first. @param {{named: Export, progress: JobProgress}[]} exports @param {Problem[]} problems worst first */
export function exportList(exports, problems) {
  const rows = exports.map(({ named, progress }) => {
    const runs = Object.values(progress.tables);
    const active = runs.filter((run) => isActive(run.state));
    return { named, progress, runs, active, own: problems.filter((problem) => problem.export === named.name) };
  });
  rows.sort((a, b) => Number(b.own.length > 0) - Number(a.own.length > 0));
  return h('section', { class: 'card export-list', 'data-key': 'exports', 'aria-label': 'Exports' }, table(rows, ({ named }) => named.name, [
    {
      title: 'Export',
      cell: ({ named: { name, request }, runs }) => [
        h('a', { href: exportAddress(name) }, name),
        h('small', {}, joined(request && route(request), count(runs.length, 'table'))),
      ],
    },
    { title: 'State', cell: ({ named, progress }) => exportBadge(named, progress) },
    { title: 'At block', numeric: true, cell: ({ runs }) => number(lowestBlock(runs)) },
    { title: 'Behind', numeric: true, cell: ({ active }) => (active.length > 0 ? lag(active.reduce(furtherBehind)) : '–') },
    { title: 'Rows/s', numeric: true, cell: ({ active }) => (active.length > 0 ? compact(active.reduce((sum, run) => sum + run.rows_per_second, 0)) : '–') },
    { title: 'Problems', numeric: true, cell: ({ own }) => (own.length > 0 ? problemBadge(own) : h('span', { class: 'muted' }, 'None')) },
  ]));
}

/** None until every table has a position. @param {TableProgress[]} runs */
function lowestBlock(runs) {
  const blocks = runs.flatMap((run) => run.current_block ?? []);
  return blocks.length > 0 && blocks.length === runs.length ? Math.min(...blocks) : null;
}

/** @param {TableProgress} one @param {TableProgress} other */
const furtherBehind = (one, other) => ((other.blocks_behind ?? -1) > (one.blocks_behind ?? -1) ? other : one);
