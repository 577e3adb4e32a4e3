/** What an edit changes in a request, under the form's labels. */

/** @import {Control} from './fields.js' */
import { h } from '../dom.js';
import { some, words } from '../format.js';
import { table } from '../parts/widgets.js';
import { labelOf } from './refusals.js';

const LONGEST_VALUE = 140;

/** @typedef {{path: string[], before: unknown, after: unknown}} Change */

/** @param {{before: object, after: object}} request @param {HTMLFormElement} form */
export function changeList({ before, after }, form) {
  const all = changes([], before, after);
  return all.length > 0 && h('div', { class: 'changes' }, table(all, ({ path }) => path.join('.'), [
    { title: 'Change', cell: ({ path }) => [label(path, form), h('small', {}, path.slice(1, -1).join(' · '))] },
    { title: 'From', cell: (change) => shown(change.before) },
    { title: 'To', cell: (change) => shown(change.after) },
  ]));
}

/** @param {string[]} path @param {unknown} before @param {unknown} after @returns {Change[]} */
function changes(path, before, after) {
  const [old, wanted] = [before, after].map(members);
  if (old && wanted && !(path[0] === 'contracts' && ['abi', 'event'].includes(path.slice(2).at(-1) ?? ''))) {
    return [...new Set([...old.keys(), ...wanted.keys()])].flatMap((key) => changes([...path, key], old.get(key), wanted.get(key)));
  }
  return JSON.stringify(before ?? null) === JSON.stringify(after ?? null) ? [] : [{ path, before, after }];
}

/** Null for what is no object. @param {unknown} value */
const members = (value) => (value == null || Object.getPrototypeOf(value) === Object.prototype ? new Map(Object.entries(value ?? {})) : null);

/** @param {string[]} path @param {HTMLFormElement} form */
function label(path, form) {
  const control = /** @type {Control | null} */ (form.querySelector(`.field > [name="${CSS.escape(path.join('.'))}"]`));
  return control ? labelOf(control) : words(path.at(-1) ?? '');
}

/** @param {unknown} value */
function shown(value) {
  if (value == null) {
    return h('span', { class: 'muted' }, 'Not set');
  }
  const text = some([value].flat().map((part) => (typeof part === 'string' ? part : JSON.stringify(part)))) || 'None';
  return text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text;
}
