/** @import {Job, JobProgress, Session, Worker} from 'blockferry-wire' */
/** @import {Page} from '../main.js' */
import { getJobProgress, listExports, listJobs, listProblems, listWorkers } from '../api.js';
import { loadCatalog, newExportDialog } from '../dialogs/export.js';
import { h } from '../dom.js';
import { ago, compact, count, duration, number, route } from '../format.js';
import { exportList } from '../parts/export-list.js';
import { API_LIMIT, endedJobs, growingLimit } from '../parts/job-list.js';
import { needsAttention, problemBadge, problemList } from '../parts/problem-list.js';
import { progressTable } from '../parts/progress-table.js';
import { setupSteps } from '../parts/setup-steps.js';
import { button, card, empty, stateBadge } from '../parts/widgets.js';
import { isActive } from '../states.js';

/** Only a reset changes the progress of a job that has ended, so it is asked for less often. */
const SETTLED_MS = 15_000;

/** @returns {Page} */
export function overviewPage() {
  /** @type {Map<number, JobProgress>} */
  const settled = new Map();
  const limit = growingLimit();

  /** Nothing for a job that has just been deleted. @param {number} id */
  async function progressOf(id) {
    const progress = settled.get(id) ?? (await getJobProgress(id).catch(unlessDeleted));
    if (progress && !isActive(progress.job_status) && !settled.has(id)) {
      settled.set(id, progress);
      setTimeout(() => settled.delete(id), SETTLED_MS);
    }
    return progress ? [progress] : [];
  }

  return async (session) => {
    const [running, ended, { problems: all }, { workers }] = await Promise.all([
      listJobs('active', API_LIMIT), listJobs('terminal', limit.value()), listProblems(), listWorkers(),
    ]);
    // After the jobs, so that the job of a new export is never taken for one without a name.
    const { exports } = await listExports();
    const names = new Set(exports.map(({ name }) => name));
    const nameless = (/** @type {Job} */ job) => job.export == null || !names.has(job.export);
    // A job that ends between the two lists is in both.
    const finished = ended.jobs.filter(nameless);
    const [named, unnamed] = await Promise.all([
      flatMapAsync(exports, async (each) => (await progressOf(each.job_id)).map((progress) => ({ named: each, progress }))),
      flatMapAsync(running.jobs.filter((job) => nameless(job) && !finished.some(({ id }) => id === job.id)),
        async (job) => (await progressOf(job.id)).map((progress) => ({ job, progress }))),
    ]);
    const problems = all.filter(needsAttention);
    const troubled = new Set(problems.map((problem) => problem.job_id));
    unnamed.sort((a, b) => Number(troubled.has(b.job.id)) - Number(troubled.has(a.job.id)));
    const isEmpty = named.length + unnamed.length + finished.length === 0;
    const more = limit.moreButton(ended.jobs);
    return {
      title: problems.length > 0 ? count(problems.length, 'problem') : 'Exports',
      content: [
        h('div', { class: 'row', 'data-key': 'heading' },
          h('h1', {}, 'Exports'),
          h('span', { role: 'status' }, (!isEmpty || problems.length > 0) && problemBadge(problems)),
          session.can_write && button('New export', () => newExportDialog(), 'primary push')),
        problemList(all, { exports: names, canWrite: session.can_write }),
        isEmpty ? await welcome(session) : tiles([...named, ...unnamed].map(({ progress }) => progress), workers),
        named.length > 0 && exportList(named, problems),
        unnamed.length > 0 && [h('h2', {}, 'Jobs without a name'), unnamed.map(activeCard)],
        (finished.length > 0 || more) &&
          card('Finished jobs without a name', finished.length > 0 ? endedJobs(finished) : empty('None among the newest jobs.'), more),
      ],
    };
  };
}

/** @template Item, Result @param {Item[]} items @param {(item: Item) => Promise<Result[]>} map */
const flatMapAsync = async (items, map) => (await Promise.all(items.map(map))).flat();

/** @param {{code?: string}} failure */
function unlessDeleted(failure) {
  if (failure.code !== 'JOB_NOT_FOUND') {
    throw failure;
  }
  return null;
}

/** @param {Session} session */
async function welcome(session) {
  return h('div', { class: 'card', 'data-key': 'welcome' }, empty(
    h('h2', {}, 'No exports yet'),
    h('p', {}, 'An export copies the tables of a dataset into the database of a provider, and keeps them equal to the source.'),
    session.can_write && setupSteps(await loadCatalog(), () => newExportDialog())));
}

/** @param {JobProgress[]} jobs @param {Worker[]} workers */
function tiles(jobs, workers) {
  const active = jobs.filter((progress) => isActive(progress.job_status));
  const runs = active.flatMap((progress) => Object.values(progress.tables)).filter((run) => isActive(run.state));
  const blocksBehind = Math.max(0, ...runs.map((run) => run.blocks_behind ?? 0));
  const secondsBehind = Math.max(0, ...runs.map((run) => run.seconds_behind ?? 0));
  const alive = workers.filter((worker) => worker.alive).length;
  const figures = [
    ['Active exports', number(active.length), count(runs.length, 'table')],
    ['Throughput', compact(runs.reduce((sum, run) => sum + run.rows_per_second, 0)), 'rows per second'],
    ['Furthest behind', count(blocksBehind, 'block'), secondsBehind > 0 ? `for ${duration(secondsBehind)}` : 'of any active table'],
    ['Workers', number(alive), alive < workers.length ? `alive, ${workers.length - alive} lost` : 'alive'],
  ];
  return h('dl', { class: 'tiles' }, figures.map(([name, figure, note]) =>
    h('div', { class: 'card' }, h('dt', {}, name), h('dd', {}, figure, h('small', {}, note)))));
}

/** @param {{job: Job, progress: JobProgress}} active */
function activeCard({ job, progress }) {
  return h('section', { class: 'card', 'data-key': job.id, 'aria-label': `Job ${job.id}` },
    h('header', { class: 'row' },
      h('h3', {}, h('a', { href: `#/jobs/${job.id}` }, route(job.descriptor))),
      stateBadge(progress.job_status),
      h('span', { class: 'muted push' }, `Job ${job.id} · started ${ago(job.created_at)}`)),
    progressTable(progress));
}
