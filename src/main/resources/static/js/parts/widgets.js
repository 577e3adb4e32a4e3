/** @import {JobStatus, TableState} from 'blockferry-wire' */
/** @import {Child} from '../dom.js' */
/** @import {Tone} from '../states.js' */
import { h } from '../dom.js';
import { words } from '../format.js';
import { ApiFailure } from '../http.js';
import { TONES } from '../states.js';

/** @param {Tone} tone @param {string} text */
export const badge = (tone, text) => h('span', { class: `badge ${tone}` }, text);

/** @param {JobStatus | TableState} state */
export const stateBadge = (state) => badge(TONES[state], words(state));

/** @param {string} label @param {() => void} onclick @param {string} [look] */
export const button = (label, onclick, look) => h('button', { type: 'button', class: look, 'data-key': label, onclick }, label);

/** @param {Child[]} content */
export const empty = (...content) => h('div', { class: 'empty' }, content);

/** @param {string} title @param {Child} state @param {Child} subtitle @param {Child} actions */
export function pageHeading(title, state, subtitle, actions) {
  return h('div', { class: 'row', 'data-key': 'heading' },
    h('div', {}, h('div', { class: 'row' }, h('h1', {}, title), h('span', { role: 'status' }, state)), h('p', { class: 'muted' }, subtitle)),
    actions && h('div', { class: 'row push' }, actions));
}

/** @param {string} title @param {Child} content @param {Child} [aside] */
export function card(title, content, aside) {
  const header = h('header', { class: 'row' }, h('h2', {}, title), aside && h('div', { class: 'row push' }, aside));
  return h('section', { class: 'card', 'data-key': title, 'aria-label': title }, header, content);
}

/** @param {Tone} tone @param {string | null | undefined} code @param {string} message @param {Child} [footnote] */
export function notice(tone, code, message, footnote) {
  return h('div', { class: `notice ${tone}` }, code && h('code', {}, code), h('p', {}, message), footnote && h('small', {}, footnote));
}

/** @param {unknown} failure @param {string} [footnote] */
export function failureNotice(failure, footnote) {
  return failure instanceof ApiFailure
    ? notice('bad', failure.code, failure.message, footnote)
    : notice('bad', null, failure instanceof Error ? failure.message : String(failure), footnote);
}

/** @param {Tone} tone @param {number} fraction @param {string} label */
export const bar = (tone, fraction, label) => h('progress', { class: tone, max: 1, value: fraction.toFixed(4), 'aria-label': label });

/** The share of the blocks from first to last that lie at or below the position. @param {number} first @param {number} position @param {number} last */
export function share(first, position, last) {
  return position >= last ? 1 : Math.max(0, (position - first + 1) / Math.max(1, last - first + 1));
}

/** @param {[string, Child][]} entries */
export function facts(entries) {
  return h('dl', { class: 'facts' }, entries.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value))));
}

/**
 * The first column names the row.
 *
 * @template Row
 * @param {Row[]} rows
 * @param {(row: Row) => string | number} key
 * @param {{title: string, cell: (row: Row) => Child, numeric?: boolean}[]} columns
 */
export function table(rows, key, columns) {
  const head = columns.map(({ title, numeric }) => h('th', { scope: 'col', class: numeric && 'number' }, title));
  const body = rows.map((row) =>
    h('tr', { 'data-key': key(row) }, columns.map(({ title, cell, numeric }, index) =>
      index === 0
        ? h('th', { scope: 'row' }, cell(row))
        : h('td', { class: numeric && 'number', 'data-label': title }, cell(row)))));
  return h('div', { class: 'scroll' }, h('table', {}, h('thead', {}, h('tr', {}, head)), h('tbody', {}, body)));
}
