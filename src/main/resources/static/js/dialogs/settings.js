/** The controls for a connector's settings, made from what the server says of them. */

/** @import {ConnectorSetting} from 'blockferry-wire' */
import { h } from '../dom.js';
import { isMasked, words } from '../format.js';
import { button } from '../parts/widgets.js';
import { checkField, linesField, numberField, textField } from './fields.js';

/**
 * @typedef {{name: string, hint: string, placeholder: string, required: boolean, codes?: string[]}} Options
 * @typedef {{setting: ConnectorSetting, node: HTMLElement, read: () => unknown}} SettingField
 */

/** ca_certificate as "CA certificate". @param {string} name */
const labelOf = (name) => words(name).replace(/\b(url|ca|mb)(?=s?\b)/gi, (letters) => letters.toUpperCase());

/**
 * @param {ConnectorSetting[]} settings
 * @param {{stored?: object, prefix?: string, codes?: string[]}} options the definition as replies show it, its path in a
 *   request, and the errors that are about its first setting
 * @returns {SettingField[]}
 */
export function settingFields(settings, { stored = {}, prefix = '', codes }) {
  const values = new Map(Object.entries(stored));
  const names = settings.map(({ name }) => name);
  return settings.map((setting, index) => {
    const { name, required, example, description } = setting;
    const hint = description.replace(/\b[a-z]+(_[a-z]+)+/g, (word) => (names.includes(word) ? `“${labelOf(word)}”` : word));
    const options = { name: prefix + name, hint, placeholder: example, required, codes: index === 0 ? codes : undefined };
    const { node, read } = (setting.secret ? secretControl : control)(setting, values.get(name), options);
    node.classList.toggle('wide', setting.secret || setting.certificates || /url|location/.test(name));
    return { setting, node, read };
  });
}

/** @param {SettingField[]} fields */
export const readSettings = (fields) => Object.fromEntries(fields.map(({ setting, read }) => [setting.name, read()]));

/** @param {ConnectorSetting} setting @param {unknown} stored @param {Options} options */
function control({ name, type, certificates }, stored, options) {
  const label = labelOf(name);
  const value = stored?.toString();
  switch (type) {
    case 'boolean':
      return checkField(label, { ...options, value: stored === true });
    case 'integer':
      return numberField(label, { ...options, value: value ? Number(value) : null });
    case 'number':
      return parsed(textField(label, { ...options, value, pattern: String.raw`\d*\.?\d+`, title: 'A number, such as 25 or 0.5.' }), Number);
    case 'array':
      return parsed(textField(label, { ...options, value, placeholder: 'a, b, c' }), items);
    case 'object':
      return parsed(textField(label, {
        ...options,
        value: Object.entries(stored ?? {}).map((pair) => pair.join('=')).join(', '),
        placeholder: 'a=x, b=y',
        pattern: '[^=,]+=[^=,]+(,[^=,]+=[^=,]+)*',
        title: 'Pairs such as a=x, with commas between them.',
      }), (text) => Object.fromEntries(items(text).map((pair) => pair.split(/\s*=\s*/))));
    default:
      return (certificates ? linesField : textField)(label, { ...options, value });
  }
}

/** @param {string} text */
const items = (text) => text.split(',').map((item) => item.trim()).filter(Boolean);

/** @param {{node: HTMLElement, read: () => string | undefined}} field @param {(text: string) => unknown} parse */
function parsed({ node, read }, parse) {
  return { node, read: () => (read() ? parse(read() ?? '') : undefined) };
}

/**
 * A mask is never a value. Its secret must be entered again, or else removed on purpose, since saving replaces the whole
 * definition.
 *
 * @param {ConnectorSetting} setting
 * @param {unknown} stored
 * @param {Options} options
 */
function secretControl({ name, type }, stored, options) {
  const several = type === 'array';
  const shown = [stored ?? []].flat().join(' ');
  const masked = isMasked(shown);
  const { node, input } = textField(labelOf(name), {
    ...options,
    type: 'password',
    value: masked ? null : shown,
    placeholder: masked ? shown : options.placeholder,
    required: options.required || masked,
    hint: [masked && 'Stored, but never shown: enter it again.', options.hint, several && 'Put spaces between them.'].filter(Boolean).join(' '),
  });
  // Or the browser would fill in the token that it saved at the sign-in.
  input.autocomplete = 'new-password';
  const reveal = button('Show', () => {
    input.type = input.type === 'password' ? 'text' : 'password';
    reveal.textContent = input.type === 'password' ? 'Show' : 'Hide';
  }, 'reveal');
  node.append(reveal);
  if (masked && !options.required) {
    const remove = h('input', { type: 'checkbox', onchange: () => (input.disabled = remove.checked) });
    node.append(h('label', { class: 'check' }, remove, 'Remove it'));
  }
  const entered = () => (several ? input.value.trim().split(/\s+/) : input.value);
  return { node, read: () => (input.disabled || !input.value.trim() ? undefined : entered()) };
}

/** A choice among kinds, each of which keeps what was entered for it. @template {{nodes: Node[]}} Part @param {HTMLSelectElement} select @param {Record<string, Part>} parts */
export function byKind(select, parts) {
  const node = h('div', { class: 'stack' }, parts[select.value].nodes);
  select.addEventListener('change', () => node.replaceChildren(...parts[select.value].nodes));
  return { node, current: () => parts[select.value] };
}

/** Open if it holds anything. @param {boolean} open @param {Node} content */
export const moreSettings = (open, content) => h('details', { open }, h('summary', {}, 'More settings'), content);

export const SECRETS_NOTE = 'Secrets are stored encrypted. In place of one, ${VARIABLE} or ${file:NAME} names a secret that the servers hold.';
