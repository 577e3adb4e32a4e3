/** The API's messages name the fields of a request. A form shows them at its controls, and under its own labels. */

/** @import {Control} from './fields.js' */
import { h } from '../dom.js';

/** A path such as table_options[blocks].target_name. A full stop that ends a sentence is no part of it. */
const PATH = /(?<![\w"'/@.=-])[a-z_][\w-]*(?:\.[\w-]+|\[[^\]]*\])*/gi;

/**
 * Shows each part of a refusal at the field that it is about.
 *
 * @param {Element} form or a part of it
 * @param {{code?: string | null, message: string}} refusal
 * @returns {Control[]} the fields, or none if the refusal is not about any that the form shows
 */
export function markRefused(form, { code, message }) {
  const controls = namedControls(form);
  const byCode = controls.filter((control) => code && control.dataset.codes?.split(' ').includes(code));
  const marks = complaints(controls, message).map((text) => {
    const [named] = mentions(controls, text);
    return { text, control: named?.index === 0 ? named.control : (likeliest(byCode, text) ?? named?.control) };
  });
  return marks.every(({ control }) => control) ? marks.flatMap(({ control, text }) => (control ? mark(control, relabelled(form, text)) : [])) : [];
}

/** @param {HTMLFormElement} form */
export function clearRefused(form) {
  form.querySelectorAll('.refusal').forEach((note) => note.remove());
  form.querySelectorAll('[aria-invalid]').forEach((control) => control.removeAttribute('aria-invalid'));
}

/** The message with the form's labels in place of the request's fields. @param {Element} form @param {string} message */
export function relabelled(form, message) {
  const controls = namedControls(form);
  return complaints(controls, message).map((text) => mentions(controls, text).reduceRight(
    (result, { index, path, label }) => `${result.slice(0, index)}“${label}”${entry(path)}${result.slice(index + path.length)}`,
    text)).join(' ');
}

/** @param {Control} control @param {string} text */
function mark(control, text) {
  if (control.ariaInvalid !== 'true') {
    control.ariaInvalid = 'true';
    control.after(h('p', { class: 'refusal', id: `${control.id}-refusal` }, text));
  }
  return control;
}

/** @param {Element} form */
function namedControls(form) {
  const controls = /** @type {NodeListOf<Control>} */ (form.querySelectorAll('.field > [name]:enabled'));
  return [...controls].filter((control) => !control.closest('[hidden]'));
}

/** A message has one complaint, or several that each begin with their field. @param {Control[]} controls @param {string} message */
function complaints(controls, message) {
  return message.split(/(?<=\.) (?=[a-z])/).reduce((/** @type {string[]} */ all, sentence) =>
    (all.length === 0 || mentions(controls, sentence)[0]?.index === 0 ? [...all, sentence] : [...all.slice(0, -1), `${all.at(-1)} ${sentence}`]), []);
}

/**
 * A plain word, such as name, is a field only where it begins the message. What the user entered is never one, since a
 * table may be called start_block.
 *
 * @param {Control[]} controls
 * @param {string} text
 */
function mentions(controls, text) {
  const entered = new Set(controls.flatMap((control) => [...control.name.split('.').slice(1, -1), ...valueOf(control).split(/[\s,]+/, 100)]));
  return [...text.matchAll(PATH)].flatMap(({ 0: path, index }) => {
    if (index > 0 && (!/[._[]/.test(path) || entered.has(path))) {
      return [];
    }
    const dotted = path.replace(/\[([^\]]*)\]/g, '.$1');
    const holders = controls.filter(({ name }) => `${dotted}.`.startsWith(`${name}.`));
    // A group comes before its members, so the last holder is the closest.
    const named = holders.length > 0 ? holders.slice(-1) : controls.filter(({ name }) => name.endsWith(`.${dotted}`));
    return named.length === 0 ? [] : [{ index, path, label: labelOf(named[0]), control: likeliest(named, text) }];
  });
}

/** Of fields that several tables have, the one whose table or value the text names. @param {Control[]} controls @param {string} text */
function likeliest(controls, text) {
  const words = text.split(/[^\w-]+/).filter(Boolean);
  return controls.length === 1
    ? controls[0]
    : controls.find((control) => words.includes(valueOf(control))) ?? controls.find(({ name }) => words.includes(name.split('.').at(-2) ?? name));
}

/** @param {Control} control */
const valueOf = (control) => ('value' in control ? control.value : '');

/** @param {Control} control */
export const labelOf = (control) => control.parentElement?.querySelector('label, legend')?.textContent;

/** People count from one. @param {string} path */
function entry(path) {
  const position = /\[(\d+)\]$/.exec(path);
  return position ? ` (entry ${Number(position[1]) + 1})` : '';
}
