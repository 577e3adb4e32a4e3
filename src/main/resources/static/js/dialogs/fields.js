/**
 * Form controls, each with a way to read its value.
 *
 * @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement | HTMLFieldSetElement} Control
 *
 * @typedef {object} Place What lets a dialog show a refusal at the field.
 * @property {string} [name] the field's path in the request, such as source.url or table_options.blocks.target_name
 * @property {string[]} [codes] errors that are about this field, though their messages do not name it
 *
 * @typedef {Place & {value?: string | null, hint?: string, placeholder?: string, required?: boolean}} TextOptions
 */

/** @import {Child} from '../dom.js' */
import { h, render } from '../dom.js';
import { wholeNumber } from '../exact.js';

/** Groups of three may be set apart, as the dashboard shows them. */
export const WHOLE_NUMBER = String.raw`(\d{1,19}|\d{1,3}([,_ ]\d{3}){1,6})`;

let lastId = 0;

/** A control with a name attribute gets the refusals of that field. @param {string | null} label @param {Control} control @param {string} [hint] */
export function field(label, control, hint) {
  control.id ||= `field-${++lastId}`;
  const hintId = `${control.id}-hint`;
  control.setAttribute('aria-describedby', `${control.id}-refusal ${hintId}`);
  return h('div', { class: 'field' }, label && h('label', { for: control.id }, label), control, hint && h('small', { id: hintId }, hint));
}

/** @param {string} label @param {TextOptions & {pattern?: string, title?: string, type?: 'password'}} options */
export function textField(label, { hint, pattern, codes, ...attributes }) {
  const input = h('input', { ...attributes, ...typing(codes), pattern: pattern && String.raw`\s*(${pattern})?\s*` });
  return { node: field(label, input, hint), input, read: () => input.value.trim() || undefined };
}

/** @param {string} label @param {TextOptions & {rows?: number}} options */
export function linesField(label, { hint, value, codes, ...attributes }) {
  const input = h('textarea', { rows: 3, ...attributes, ...typing(codes) }, value);
  return { node: field(label, input, hint), input, read: () => input.value.trim() || undefined };
}

/** @param {string[]} [codes] */
const typing = (codes) => ({ 'data-codes': codes?.join(' '), autocomplete: 'off', autocapitalize: 'off', spellcheck: 'false' });

/** @param {string} label @param {Place & {value?: number | null, hint?: string, placeholder?: string}} options */
export function numberField(label, { value, ...options }) {
  const text = textField(label, { ...options, value: value?.toString(), pattern: WHOLE_NUMBER, title: 'A whole number, 0 or more.' });
  text.input.inputMode = 'numeric';
  return { ...text, read: () => (text.read() ? wholeNumber(withoutSeparators(text.input.value)) : undefined) };
}

/** A block, or a place relative to the head, as the text that the API takes. @param {string} label @param {Omit<TextOptions, 'value'> & {value?: string | number | null}} options */
export function blockField(label, { value, ...options }) {
  const text = textField(label, { ...options, value: value?.toString(), pattern: `latest|-?${WHOLE_NUMBER}`, title: 'A block number, latest, or a negative number.' });
  return { ...text, read: () => withoutSeparators(text.input.value) || undefined };
}

/** The parts that are not blank, or nothing if there are none. @param {string | undefined} text @param {string | RegExp} separator */
export function listIn(text, separator) {
  const parts = text?.split(separator).map((part) => part.trim()).filter(Boolean);
  return parts?.length ? parts : undefined;
}

/** @param {string} label @param {{name?: string, value?: boolean | null, hint?: string}} options */
export function checkField(label, { name, value, hint }) {
  const input = h('input', { type: 'checkbox', name, checked: value });
  const node = field(label, input, hint);
  node.classList.add('ticked');
  return { node, input, read: () => input.checked || undefined };
}

/** @param {string} text */
export const withoutSeparators = (text) => text.replace(/[,_\s]/g, '');

/**
 * @template {string} Value
 * @param {string} label
 * @param {Record<Value, string>} choices each value's caption
 * @param {Place & {value?: NoInfer<Value> | null, hint?: string}} options
 */
export function choiceField(label, choices, { value, hint, name, codes }) {
  const select = h('select', { required: true, name, 'data-codes': codes?.join(' ') }, Object.entries(choices).map(([choice, caption]) =>
    h('option', { value: choice, selected: choice === value }, String(caption))));
  return { node: field(label, select, hint), select, read: () => /** @type {Value} */ (select.value) };
}

/**
 * Boxes to tick, which can be replaced while one has the focus.
 *
 * @param {string} label
 * @param {Place & {look?: string}} options
 */
export function ticksField(label, { name, codes, look = 'row' }) {
  const list = h('div', { class: look });
  const group = h('fieldset', { name, 'data-codes': codes?.join(' '), tabindex: -1, oninput: validate }, h('legend', {}, label), list);
  const boxes = () => [...list.querySelectorAll('input')];
  const read = () => boxes().filter((box) => box.checked).map((box) => box.value);
  let ifNone = '';

  function validate() {
    boxes().forEach((box, index) => box.setCustomValidity(index === 0 && read().length === 0 ? ifNone : ''));
  }

  /** @param {{value: string, caption: string, ticked: boolean, detail?: Child}[]} choices @param {string} complaint if none is ticked; empty to allow that */
  function show(choices, complaint) {
    render(list, choices.map(({ value, caption, detail }) =>
      h('div', { 'data-key': value }, h('label', { class: 'check' }, h('input', { type: 'checkbox', value }), caption), detail)));
    boxes().forEach((box, index) => (box.checked = choices[index].ticked));
    ifNone = complaint;
    validate();
  }

  return { node: groupField(group), input: group, show, read };
}

/** Lets a fieldset with a name get refusals, under its legend. @param {HTMLFieldSetElement} group */
export const groupField = (group) => field(null, group);

/** The API takes an empty list of tables to mean all. */
export const NO_TABLE = 'Choose at least one table.';

/** @param {string[]} names @param {string[]} ticked @param {(name: string) => string} [caption] */
export function tablesField(names, ticked, caption = (name) => name) {
  const tables = ticksField('Tables', { name: 'tables' });
  tables.show(names.map((value) => ({ value, caption: caption(value), ticked: ticked.includes(value) })), NO_TABLE);
  return tables;
}

/** @param {{node: Node}[]} members */
export const fields = (...members) => h('div', { class: 'fields' }, members.map(({ node }) => node));
