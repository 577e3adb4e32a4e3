/** @import {Problem} from '../problems.js' */
import { h } from '../dom.js';
import { duration, route, secondsSince } from '../format.js';

/** @param {Problem[]} problems @param {{linked: boolean}} how */
export function problemList(problems, { linked }) {
  return problems.length > 0 && h('ul', { class: 'stack', 'aria-label': 'Problems' }, problems.map((problem) => {
    const { job, tables, title, code } = problem;
    return h('li', { class: `notice ${problem.tone}`, 'data-key': `${job?.id} ${tables} ${title}` },
      h('div', { class: 'row' },
        h('strong', {}, tables.length ? `${title}: ${tables.join(', ')}` : title),
        code && h('code', {}, code),
        linked && job && h('a', { class: 'push', href: `#/jobs/${job.id}` }, `Job ${job.id} · ${route(job.descriptor)}`)),
      h('p', {}, problem.message),
      problem.title === 'Failed' && h('small', {}, 'It will not retry. Remove the cause, then export the table again.'),
      problem.retryAt && h('small', {}, nextRetry(problem.retryAt)));
  }));
}

/** @param {string} instant */
function nextRetry(instant) {
  const seconds = -secondsSince(instant);
  return seconds >= 1 ? `Next retry in ${duration(seconds)}` : 'Next retry now';
}
