/**
 * Form controls, each with a way to read its value.
 *
 * @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control
 *
 * @typedef {object} Place What lets a dialog show a refusal at the field.
 * @property {string} [name] the field's path in the request, such as source.url or table_options.blocks.target_name
 * @property {string[]} [codes] errors that are about this field, though their messages do not name it
 *
 * @typedef {Place & {value?: string | null, hint?: string, placeholder?: string, required?: boolean}} TextOptions
 */

import { h } from '../dom.js';

/** Fifteen digits stay exact in a JavaScript number. Groups of three may be set apart, as the dashboard shows them. */
export const WHOLE_NUMBER = String.raw`(\d{1,15}|\d{1,3}([,_ ]\d{3}){1,4})`;

let lastId = 0;

/** A control with a name attribute gets the refusals of that field. @param {string} label @param {Control} control @param {string} [hint] */
export function field(label, control, hint) {
  control.id ||= `field-${++lastId}`;
  const hintId = `${control.id}-hint`;
  control.setAttribute('aria-describedby', `${control.id}-refusal ${hintId}`);
  return h('div', { class: 'field' }, h('label', { for: control.id }, label), control, hint && h('small', { id: hintId }, hint));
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
  return { ...text, read: () => (text.read() ? Number(withoutSeparators(text.input.value)) : undefined) };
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
 * Unless optional, at least one must be ticked, since the API takes an empty list to mean all.
 * @param {string[]} names
 * @param {string[]} ticked
 * @param {{caption?: (name: string) => string, optional?: boolean}} [options]
 */
export function tablesField(names, ticked, { caption = (name) => name, optional = false } = {}) {
  const boxes = names.map((name) => h('input', { type: 'checkbox', value: name, checked: ticked.includes(name) }));
  const read = () => boxes.filter((box) => box.checked).map((box) => box.value);
  const validate = () => boxes[0]?.setCustomValidity(optional || read().length > 0 ? '' : 'Choose at least one table.');
  validate();
  const node = h('fieldset', { oninput: validate },
    h('legend', {}, 'Tables'),
    h('div', { class: 'row' }, boxes.map((box) => h('label', { class: 'check' }, box, caption(box.value)))),
    names.length === 0 && h('small', {}, 'None has been seen yet. The export takes all that the source has when it starts.'));
  return { node, read };
}

/** @param {{node: Node}[]} members */
export const fields = (...members) => h('div', { class: 'fields' }, members.map(({ node }) => node));
