/** @import {Export, Job, JobStatus, Operation, Problem} from 'blockferry-wire' */
import { deleteExport, deleteJob, dismissProblem, pauseExport, resumeExport, stopJob, stopOperation } from '../api.js';
import { h } from '../dom.js';
import { route } from '../format.js';
import { notice } from '../parts/widgets.js';
import { isStopping } from '../states.js';
import { openDialog } from './dialog.js';

const FORCE = 'This ends it without the destination’s confirmation, so a worker that is cut off may still commit. Use it only if the destination is gone for good.';

/** @param {Export} named */
export function pauseExportDialog({ name }) {
  openDialog(`Pause ${name}`, h('p', {}, 'Its job stops. The rows and positions stay, and resuming continues from them.'),
    { label: 'Pause export', look: 'primary', run: async () => void (await pauseExport(name)) });
}

/** @param {Export} named */
export function resumeExportDialog({ name }) {
  openDialog(`Resume ${name}`, h('p', {}, 'A new job continues from the tables’ positions, and tries failed tables again.'),
    { label: 'Resume export', look: 'primary', run: async () => void (await resumeExport(name)) });
}

/** @param {Export} named */
export function deleteExportDialog({ name }) {
  openDialog(`Delete ${name}`, h('p', {}, 'Stops the export and forgets its name. Its jobs, its tables and their positions stay.'), {
    label: 'Delete export',
    look: 'primary danger',
    async run() {
      await deleteExport(name);
      return '#/';
    },
  });
}

/** @param {Job} job */
export function stopJobDialog(job) {
  const effect = `${route(job.descriptor)} stops being exported. Its rows and positions stay, and a new job continues from them.`;
  confirmStop(`job ${job.id}`, job.status, effect, (how) => stopJob(job.id, how));
}

/** @param {Operation} operation */
export function stopOperationDialog({ id, kind, status }) {
  confirmStop(`${kind} ${id}`, status, 'What it has done so far stays done.', (how) => stopOperation(id, how));
}

/** @param {Job} job */
export function deleteJobDialog(job) {
  openDialog(`Delete job ${job.id}`, h('p', {}, 'Deletes the job with its events and reports. Its tables and their positions stay.'), {
    label: 'Delete job',
    look: 'primary danger',
    async run() {
      await deleteJob(job.id);
      return '#/';
    },
  });
}

/** @param {string} heading @param {Problem[]} problems */
export function dismissProblemsDialog(heading, problems) {
  openDialog(heading, h('p', {}, 'Dismissing forgets this without mending anything. Use it for a table that you have given up.'), {
    label: 'Dismiss problem',
    look: 'primary danger',
    async run() {
      await Promise.all(problems.map(({ id }) => dismissProblem(id)));
    },
  });
}

/** @param {string} name @param {JobStatus} status @param {string} effect @param {(how: {force: boolean}) => Promise<void>} stop */
function confirmStop(name, status, effect, stop) {
  const force = isStopping(status);
  const label = `${force ? 'Force stop' : 'Stop'} ${name}`;
  openDialog(label, force ? notice('bad', null, FORCE) : h('p', {}, effect), { label, look: 'primary danger', run: () => stop({ force }) });
}
