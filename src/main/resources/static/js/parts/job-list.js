/** @import {Job} from 'blockferry-wire' */
import { h } from '../dom.js';
import { ago, route, some } from '../format.js';
import { refresh } from '../poller.js';
import { isActive } from '../states.js';
import { button, stateBadge, table } from './widgets.js';

export const API_LIMIT = 1000;
const FIRST_LIMIT = 20;

/** How many jobs to ask for, and a button that doubles it while the list is full. */
export function growingLimit() {
  let limit = FIRST_LIMIT;
  function showMore() {
    limit = Math.min(API_LIMIT, limit * 2);
    void refresh();
  }
  return {
    value: () => limit,
    moreButton: (/** @type {Job[]} */ listed) => listed.length >= limit && limit < API_LIMIT && button('Show more', showMore, 'small'),
  };
}

/** @param {Job[]} jobs */
export function endedJobs(jobs) {
  return table(jobs, (job) => job.id, [
    { title: 'Job', cell: (job) => h('a', { href: `#/jobs/${job.id}` }, `${job.id} · ${route(job.descriptor)}`) },
    { title: 'Status', cell: (job) => stateBadge(job.status) },
    { title: 'Tables', cell: (job) => some(job.descriptor.tables) },
    { title: 'Started', numeric: true, cell: (job) => [ago(job.created_at), h('small', {}, `by ${job.created_by}`)] },
    { title: 'Ended', numeric: true, cell: (job) => (isActive(job.status) ? '–' : ago(job.updated_at)) },
  ]);
}
