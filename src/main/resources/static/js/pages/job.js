/** @import {Export, Job, JobProgress} from 'blockferry-wire' */
/** @import {Page} from '../main.js' */
import { getJob, listExports } from '../api.js';
import { newExportDialog, requestOf } from '../dialogs/export.js';
import { deleteJobDialog, stopJobDialog } from '../dialogs/stop.js';
import { h } from '../dom.js';
import { ago, exportAddress, route } from '../format.js';
import { jobBadge } from '../parts/export-state.js';
import { jobReport, operationButtons } from '../parts/job-report.js';
import { button, pageHeading } from '../parts/widgets.js';
import { isActive, isStopping } from '../states.js';

/** @param {number} id @returns {Page} */
export function jobPage(id) {
  const report = jobReport();
  return async (session) => {
    const job = await getJob(id);
    const [{ progress, content }, named] = await Promise.all([report(job, session), exportOf(job)]);
    const subtitle = [
      `Job ${id}`,
      named && [named.job_id === id ? ', the current one of ' : ', an earlier one of ', h('a', { href: exportAddress(named.name) }, named.name)],
      ` · started ${ago(job.created_at)} by ${job.created_by}`,
    ];
    return {
      title: `Job ${id}`,
      content: [pageHeading(route(job.descriptor), jobBadge(progress), subtitle, session.can_write && actions(job, progress, named)), content],
    };
  };
}

/** A job keeps the name of an export that was deleted. @param {Job} job */
async function exportOf(job) {
  return job.export == null ? undefined : (await listExports()).exports.find(({ name }) => name === job.export);
}

/** @param {Job} job @param {JobProgress} progress @param {Export} [named] */
function actions(job, progress, named) {
  const ended = !isActive(job.status);
  return [
    operationButtons(job),
    !ended && button(isStopping(job.status) ? 'Force stop' : 'Stop', () => stopJobDialog(job), 'danger'),
    ended && named?.job_id !== job.id && button('Delete', () => deleteJobDialog(job), 'danger'),
    ended && !named && button('Run again', () => newExportDialog(requestOf(job, progress)), 'primary'),
  ];
}
