/** The API's messages name the fields of a request. A form shows them at its controls, and under its own labels. */

/** @import {Control} from './fields.js' */
import { h } from '../dom.js';

/** A path such as table_options[blocks].target_name. A full stop that ends a sentence is no part of it. */
const PATH = /(?<![\w"'/@.=-])[a-z_][\w-]*(?:\.[\w-]+|\[[^\]]*\])*/gi;

/**
 * Shows a refusal at the field that it is about.
 *
 * @param {Element} form or a part of it
 * @param {{code?: string | null, message: string}} refusal
 * @returns {Control | undefined} nothing if it is not about a field that the form shows
 */
export function markRefused(form, { code, message }) {
  const controls = namedControls(form);
  const byCode = controls.filter((control) => code && control.dataset.codes?.split(' ').includes(code));
  const [named] = mentions(controls, message);
  const control = named?.index === 0 ? named.control : (likeliest(byCode, message) ?? named?.control);
  if (control) {
    const id = `${control.id}-refusal`;
    form.querySelector(`#${id}`)?.remove();
    unfold(form, control);
    control.ariaInvalid = 'true';
    control.after(h('p', { class: 'refusal', id }, relabelled(form, message)));
  }
  return control;
}

/** @param {HTMLFormElement} form */
export function clearRefused(form) {
  form.querySelectorAll('.refusal').forEach((note) => note.remove());
  form.querySelectorAll('[aria-invalid]').forEach((control) => control.removeAttribute('aria-invalid'));
}

/** The message with the form's labels in place of the request's fields. @param {Element} form @param {string} message */
export function relabelled(form, message) {
  return mentions(namedControls(form), message).reduceRight(
    (text, { index, path, label }) => `${text.slice(0, index)}“${label}”${entry(path)}${text.slice(index + path.length)}`,
    message);
}

/** A field that is folded away can be neither seen nor focused. @param {Element} form @param {Node} control */
export function unfold(form, control) {
  form.querySelectorAll('details').forEach((fold) => (fold.open ||= fold.contains(control)));
}

/** @param {Element} form */
function namedControls(form) {
  const controls = /** @type {NodeListOf<Control>} */ (form.querySelectorAll('.field > [name]:enabled'));
  return [...controls].filter((control) => !control.closest('[hidden]'));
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
  const ofTable = controls.filter(({ name }) => words.includes(name.split('.').at(-2) ?? name));
  // Later sentences list what could be entered instead.
  const [first, ...valid] = text.split('. ').map((sentence) => sentence.split(/[^\w-]+/));
  const faulty = first.filter((word) => !valid.flat().includes(word));
  return controls.length === 1
    ? controls[0]
    : ofTable.find((control) => valueOf(control).split(/[\s,;]+/).some((word) => word && faulty.includes(word)))
      ?? controls.find((control) => words.includes(valueOf(control)))
      ?? ofTable[0];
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
