/** @import {Worker, WorkerTable} from 'blockferry-wire' */
/** @import {Page} from '../main.js' */
import { listWorkers } from '../api.js';
import { h } from '../dom.js';
import { ago, joined, time } from '../format.js';
import { badge, card, empty, table } from '../parts/widgets.js';

/** @type {Page} */
export async function workersPage() {
  const { workers } = await listWorkers();
  const none = !workers.some(({ alive }) => alive) && h('div', { class: 'card' },
    empty(h('h2', {}, 'No worker is running'), h('p', {}, 'Exports wait until one runs. Start one on the same control database:'), h('pre', {}, 'blockferry worker')));
  return { title: 'Workers', content: [h('h1', {}, 'Workers'), none, workers.map(workerCard)] };
}

/** @param {Worker} worker */
function workerCard(worker) {
  const about = [
    h('span', { class: 'muted' }, joined(`Version ${worker.version}`, `started ${ago(worker.registered_at)}`, `last heartbeat ${ago(worker.heartbeat_at)}`)),
    worker.alive ? badge('good', 'Alive') : badge('bad', 'Lost'),
  ];
  return card(worker.node_id, worker.tables.length === 0 ? empty('No tables.') : h('div', { class: 'placements' }, placements(worker)), about);
}

/** @param {Worker} worker */
function placements(worker) {
  return table(worker.tables, (placed) => `${placed.operation_id ?? placed.job_id} ${placed.table}`, [
    { title: 'Table', cell: (placed) => [placed.table, placed.operation_id != null && h('small', {}, `for operation ${placed.operation_id}`)] },
    { title: 'Export', cell: (placed) => h('a', { href: `#/jobs/${placed.job_id}` }, joined(placed.export, `Job ${placed.job_id}`)) },
    { title: 'Now', cell: (placed) => fate(worker, placed) },
  ]);
}

/** @param {Worker} worker @param {WorkerTable} placed */
function fate(worker, { taken_by: heir, taken_at: at }) {
  if (heir && at) {
    return `Taken over by ${heir} at ${time(at)}`;
  }
  return worker.alive ? 'Runs here' : badge('warn', 'Waits for a worker');
}
