/** All that the pages of a job and of an export show about one job. */

/** @import {Job, JobHistory, JobProgress, ProgressSample, Session} from 'blockferry-wire' */
import { getJobHistory, getJobProgress, listJobEvents, listOperations, listProblems } from '../api.js';
import { repairDialog, resetDialog, verifyDialog } from '../dialogs/operations.js';
import { h } from '../dom.js';
import { ago, calls, checks, count, duration, emitters, joined, number, retained, shaping, time } from '../format.js';
import { now } from '../http.js';
import { refresh } from '../poller.js';
import { isActive } from '../states.js';
import { chart } from './chart.js';
import { eventLists } from './event-list.js';
import { operationList } from './operation-list.js';
import { problemList } from './problem-list.js';
import { progressTable } from './progress-table.js';
import { button, card, facts, table } from './widgets.js';

const CHART_MINUTES = [30, 5];

/** One for each page, since it remembers the span of the charts. */
export function jobReport() {
  let minutes = CHART_MINUTES[0];

  const spanChoice = () => h('div', { class: 'row push', role: 'group', 'aria-label': 'Span of the charts' },
    CHART_MINUTES.map((span) => h('button', {
      type: 'button',
      class: 'small',
      'aria-pressed': String(span === minutes),
      onclick() {
        minutes = span;
        void refresh();
      },
    }, `${span} min`)));

  return async (/** @type {Job} */ job, /** @type {Session} */ { can_write: canWrite }) => {
    const { id } = job;
    const [progress, history, { events }, { operations }, { problems }] = await Promise.all([
      getJobProgress(id), getJobHistory(id), listJobEvents(id), listOperations(id), listProblems(),
    ]);
    const own = problems.filter((problem) =>
      problem.job_id === id || (job.export != null && problem.export === job.export) || (problem.table == null && isActive(job.status)));
    return {
      progress,
      content: [
        problemList(own, { canWrite }),
        h('section', { class: 'card', 'aria-label': 'Tables' }, progressTable(progress),
          job.export != null && h('small', { class: 'entry' }, `Rows and reorgs are those of job ${id}. Each change or resume of the export begins a new job.`)),
        operationList(operations, { canWrite }),
        h('div', { class: 'row', 'data-key': 'history' }, h('h2', {}, 'Throughput and lag'), spanChoice()),
        charts(job, history, minutes),
        eventLists(events),
        progress.calls && card('Calls to the node', h('div', { class: 'stack' }, h('p', {}, calls(progress.calls)))),
        card('Table details', details(job, progress)),
        contracts(job),
        card('Settings', h('div', { class: 'stack' }, settings(job))),
      ],
    };
  };
}

/** @param {Job} job */
export function operationButtons(job) {
  return [
    button('Verify', () => verifyDialog(job)),
    button('Repair', () => repairDialog(job)),
    !isActive(job.status) && button('Reset', () => resetDialog(job), 'danger'),
  ];
}

/** @param {Job} job @param {JobHistory} history @param {number} minutes */
function charts(job, history, minutes) {
  const span = { end: isActive(job.status) ? now() : Date.parse(job.updated_at), minutes };
  const series = (/** @type {(sample: ProgressSample) => number | null | undefined} */ measure) =>
    Object.entries(history.tables).map(([name, samples]) => ({
      name,
      points: samples.flatMap((sample) => {
        const value = measure(sample);
        return value == null ? [] : [{ at: Date.parse(sample.at), value }];
      }),
    }));
  return h('div', { class: 'pair', 'data-key': 'charts' },
    chart('Rows per second', series((sample) => sample.rows_per_second), span),
    chart('Blocks behind', series((sample) => sample.blocks_behind), span));
}

/** @param {Job} job @param {JobProgress} progress */
function details(job, progress) {
  const runs = Object.entries(progress.tables).map(([name, run]) => ({ name, ...run, options: job.descriptor.table_options[name] }));
  return table(runs, (run) => run.name, [
    { title: 'Table', cell: (run) => run.name },
    { title: 'First block', numeric: true, cell: (run) => number(run.start_block) },
    { title: 'Floor', numeric: true, cell: (run) => number(run.floor || null) },
    { title: 'Source head', numeric: true, cell: (run) => number(run.source_head) },
    { title: 'Last progress', numeric: true, cell: (run) => (run.progressed_at ? ago(run.progressed_at) : '–') },
    { title: 'Worker', cell: (run) => run.worker_id ?? '–' },
    {
      title: 'Notes',
      cell: ({ options, last_error: error, last_error_at: errorAt, ...run }) => [
        options?.columns?.length ? `Only the columns ${options.columns.join(', ')}` : null,
        ...shaping(options),
        options?.partition_blocks != null && `Partitions of ${count(options.partition_blocks, 'block')}`,
        ...(options?.indexes ?? []).map((columns) => `Index on ${columns.join(', ')}`),
        ...checks(run),
        options?.adopt_through_block != null && `Adopted through block ${number(options.adopt_through_block)}`,
        run.nul_characters_replaced > 0 && `${count(run.nul_characters_replaced, 'NUL character')} replaced`,
        run.timestamps_truncated > 0 && `${count(run.timestamps_truncated, 'timestamp')} cut to microseconds`,
        run.decode_errors > 0 && `${count(run.decode_errors, 'row')} with a decode_error`,
        error && !run.error && joined(errorAt && time(errorAt), error.error_code, error.error_message),
      ].map((note) => note && h('small', {}, note)),
    },
  ]);
}

/** @param {Job} job */
function contracts({ descriptor }) {
  const all = Object.entries(descriptor.contracts ?? {}).map(([name, contract]) => ({ name, ...contract }));
  return all.length > 0 && card('Contracts', table(all, ({ name }) => name, [
    { title: 'Contract', cell: ({ name }) => name },
    { title: 'Logs of', cell: (contract) => h('small', {}, emitters(contract)) },
    { title: 'From block', numeric: true, cell: (contract) => number(contract.start_block || null) },
    { title: 'Events', cell: ({ events }) => (events ?? []).map((event) => h('small', {}, event.replace(/^event /, ''))) },
  ]));
}

/** @param {Job} job */
function settings({ descriptor: job }) {
  return facts([
    ['Start block', job.start_block == null ? 'The source’s first' : number(job.start_block)],
    ['End block', job.end_block ?? 'None: follows the chain'],
    ['Keeps', retained(job) ? `Rows of ${retained(job)}` : 'All rows'],
    ['Reorg policy', job.reorg_policy],
    ['Confirmations', typeof job.confirmations === 'number' ? number(job.confirmations) : `Until ${job.confirmations}`],
    ['Deepest reorg', count(job.max_reorg_depth, 'block')],
    ['Commit interval', job.commit_interval_secs == null ? 'The destination’s' : duration(job.commit_interval_secs)],
    ['Verifies itself', job.verify_every_secs == null ? 'Never' : `Every ${duration(job.verify_every_secs)}`],
    ['Backfill streams', job.max_streams > 0 ? number(job.max_streams) : 'Automatic'],
    ['Rows per second', job.max_rows_per_second > 0 ? `At most ${number(job.max_rows_per_second)}` : 'No limit'],
    ['Binary columns', job.binary_as === 'hex' ? '0x text' : 'Bytes'],
    ['On a new version', job.on_version_change],
    ['Manifest hash', h('code', { title: job.manifest_hash }, `${job.manifest_hash.slice(0, 16)}…`)],
  ]);
}
