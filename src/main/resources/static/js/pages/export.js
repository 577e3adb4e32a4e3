/** @import {Export, Job, JobProgress} from 'blockferry-wire' */
/** @import {Page} from '../main.js' */
import { getExport, getJob, listJobsOfExport } from '../api.js';
import { editExportDialog } from '../dialogs/export.js';
import { deleteExportDialog, pauseExportDialog, resumeExportDialog, stopJobDialog } from '../dialogs/stop.js';
import { h } from '../dom.js';
import { ago, route } from '../format.js';
import { exportBadge } from '../parts/export-state.js';
import { endedJobs, growingLimit } from '../parts/job-list.js';
import { jobReport, operationButtons } from '../parts/job-report.js';
import { button, card, pageHeading } from '../parts/widgets.js';
import { isActive, isStopping } from '../states.js';

/** Shows whichever job is the export's newest at each refresh. @param {string} name @returns {Page} */
export function exportPage(name) {
  const report = jobReport();
  const limit = growingLimit();
  return async (session) => {
    const named = await getExport(name);
    const [job, { jobs }] = await Promise.all([getJob(named.job_id), listJobsOfExport(name, limit.value())]);
    const { progress, content } = await report(job, session);
    const earlier = jobs.filter(({ id }) => id < job.id);
    const subtitle = [
      `${route(job.descriptor)} · `,
      h('a', { href: `#/jobs/${job.id}` }, `Job ${job.id}`),
      `, started ${ago(job.created_at)} by ${job.created_by}`,
    ];
    return {
      title: name,
      content: [
        pageHeading(name, exportBadge(named, progress), subtitle, session.can_write && actions(named, job, progress)),
        content,
        earlier.length > 0 && card('Earlier jobs', endedJobs(earlier), limit.moreButton(jobs)),
      ],
    };
  };
}

/** @param {Export} named @param {Job} job @param {JobProgress} progress */
function actions(named, job, progress) {
  const unfinished = Object.values(progress.tables).some((run) => run.state === 'FAILED' || run.reset_by_operation != null);
  const resumable = named.paused || unfinished || (!isActive(job.status) && job.status !== 'COMPLETED');
  return [
    resumable && button('Resume', () => resumeExportDialog(named), 'primary'),
    !named.paused && isActive(job.status) && button('Pause', () => pauseExportDialog(named)),
    button('Edit', () => editExportDialog(named.name)),
    operationButtons(job),
    isStopping(job.status) && button('Force stop', () => stopJobDialog(job), 'danger'),
    button('Delete', () => deleteExportDialog(named), 'danger'),
  ];
}
