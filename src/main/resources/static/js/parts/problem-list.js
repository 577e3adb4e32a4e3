/** @import {Problem} from 'blockferry-wire' */
/** @import {Tone} from '../states.js' */
import { dismissProblemsDialog } from '../dialogs/stop.js';
import { h } from '../dom.js';
import { ago, count, exportAddress, joined } from '../format.js';
import { badge, button } from './widgets.js';

/** @type {Record<string, Tone | undefined>} */
const TONES = { critical: 'bad', info: 'idle' };

/** @param {Problem} problem @returns {Tone} */
const toneOf = ({ severity }) => TONES[severity] ?? 'warn';

/** @param {Problem} problem */
export const needsAttention = ({ severity }) => severity !== 'info';

/** @param {Problem[]} problems worst first */
export const problemBadge = (problems) => (problems.length > 0 ? badge(toneOf(problems[0]), count(problems.length, 'problem')) : badge('good', 'No problems'));

/** Tables of one job with the same cause share a notice. @param {Problem[]} problems @param {{canWrite: boolean, exports?: Set<string>}} how given the exports there are, each notice links to its page */
export function problemList(problems, { canWrite, exports }) {
  const groups = Map.groupBy(problems, (problem) => JSON.stringify([problem.job_id, problem.export, problem.title, problem.message]));
  return problems.length > 0 && h('ul', { class: 'stack', 'aria-label': 'Problems' }, [...groups.values()].map((alike) => {
    const [first] = alike;
    const tables = alike.flatMap(({ table }) => table ?? []);
    const heading = tables.length ? `${first.title}: ${tables.join(', ')}` : first.title;
    return h('li', { class: `notice ${toneOf(first)}`, 'data-key': first.id },
      h('div', { class: 'row' },
        h('strong', {}, heading),
        h('code', {}, first.code),
        exports && link(first, exports)),
      h('p', {}, first.message),
      h('div', { class: 'row' },
        h('small', {}, joined(`Began ${ago(first.since)}`, first.job_id == null && first.export, first.dismissible && 'It stays until the table is mended.')),
        canWrite && first.dismissible && button('Dismiss', () => dismissProblemsDialog(heading, alike), 'small push')));
  }));
}

/** @param {Problem} problem @param {Set<string>} exports */
function link({ export: name, job_id: job }, exports) {
  return name != null && exports.has(name)
    ? h('a', { class: 'push', href: exportAddress(name) }, name)
    : job != null && h('a', { class: 'push', href: `#/jobs/${job}` }, joined(`Job ${job}`, name));
}
