/** One word for all the tables of a job or an export. */

/** @import {Export, JobProgress, TableState} from 'blockferry-wire' */
import { isActive } from '../states.js';
import { badge, stateBadge } from './widgets.js';

/** @type {TableState[]} */
const WORST_FIRST = ['FAILED', 'RETRYING', 'SOURCE_BEHIND', 'PENDING', 'CATCHING_UP', 'FOLLOWING'];

export const emptiedBadge = () => badge('idle', 'Emptied');

/** How a job ended says nothing of tables that have since been reset. @param {JobProgress} progress */
export function jobBadge({ job_status: status, tables }) {
  const runs = Object.values(tables);
  return runs.length > 0 && runs.every((run) => run.reset_by_operation != null) ? emptiedBadge() : stateBadge(status);
}

/** A running export is as well as its worst table. @param {Export} named @param {JobProgress} progress */
export function exportBadge({ paused }, progress) {
  const active = isActive(progress.job_status);
  if (paused) {
    return badge('idle', active ? 'Pausing' : 'Paused');
  }
  const states = Object.values(progress.tables).filter((run) => run.reset_by_operation == null).map((run) => run.state);
  const worst = WORST_FIRST.find((state) => states.includes(state));
  return worst ? stateBadge(worst) : jobBadge(progress);
}
