/** One word for all the tables of a job or an export. */

/** @import {Export, JobProgress, TableProgress, TableState} from 'blockferry-wire' */
import { words } from '../format.js';
import { isActive, TONES } from '../states.js';
import { badge, stateBadge } from './widgets.js';

/** @type {TableState[]} */
const WORST_FIRST = ['FAILED', 'RETRYING', 'SOURCE_BEHIND', 'PENDING', 'CATCHING_UP', 'FOLLOWING'];

export const emptiedBadge = () => badge('idle', 'Emptied');

/** A table still follows while a gap holds it up. @param {TableProgress} run */
export const toneOf = ({ state, error }) => (error && TONES[state] === 'good' ? 'warn' : TONES[state]);

/** @param {TableProgress} run */
export const tableBadge = (run) => badge(toneOf(run), words(run.state));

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
  const runs = Object.values(progress.tables).filter((run) => run.reset_by_operation == null);
  const worst = WORST_FIRST.map((state) => runs.filter((run) => run.state === state)).find((alike) => alike.length > 0);
  return worst ? tableBadge(worst.find((run) => run.error) ?? worst[0]) : jobBadge(progress);
}
