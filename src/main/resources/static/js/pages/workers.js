/** @import {Page} from '../main.js' */
import { listWorkers } from '../api.js';
import { h } from '../dom.js';
import { ago, number } from '../format.js';
import { badge, empty, table } from '../parts/widgets.js';

/** @type {Page} */
export async function workersPage() {
  const { workers } = await listWorkers();
  const content = workers.length === 0
    ? empty(h('h2', {}, 'No workers'), h('p', {}, 'Exports wait until one runs. Start one on the same control database:'), h('pre', {}, 'blockferry worker'))
    : table(workers, (worker) => worker.node_id, [
        { title: 'Worker', cell: (worker) => worker.node_id },
        { title: 'State', cell: (worker) => (worker.alive ? badge('good', 'Alive') : badge('bad', 'Lost')) },
        { title: 'Version', numeric: true, cell: (worker) => worker.version },
        { title: 'Tables', numeric: true, cell: (worker) => number(worker.table_runs) },
        { title: 'Last heartbeat', numeric: true, cell: (worker) => ago(worker.heartbeat_at) },
        { title: 'Started', numeric: true, cell: (worker) => ago(worker.registered_at) },
      ]);
  return { title: 'Workers', content: [h('h1', {}, 'Workers'), h('div', { class: 'card' }, content)] };
}
