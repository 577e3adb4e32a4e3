/** @import {Contract} from 'blockferry-wire' */
import { h } from '../dom.js';
import { button } from '../parts/widgets.js';
import { contractForm } from './contract.js';
import { mapOf } from './editor.js';

/** @param {Record<string, Contract> | null | undefined} stored @param {() => void} onChange called when the event tables may be others */
export function contractList(stored, onChange) {
  /** @type {Map<number, ReturnType<typeof contractForm>>} */
  const forms = new Map();
  const list = h('div', { class: 'stack outcome', oninput: refuseNamesakes });
  const adder = button('Add a contract', () => {
    add().name.input.focus();
    edited();
  }, 'small');
  let lastId = 0;
  Object.entries(stored ?? {}).forEach(([name, contract]) => add(name, contract));

  /** @param {string} [name] @param {Contract} [contract] */
  function add(name, contract) {
    const id = ++lastId;
    const form = contractForm({
      name,
      stored: contract,
      onPreview: onChange,
      onRemove() {
        forms.delete(id);
        form.node.remove();
        adder.focus();
        edited();
      },
    });
    forms.set(id, form);
    list.append(form.node);
    return form;
  }

  function edited() {
    list.dispatchEvent(new Event('input', { bubbles: true }));
    onChange();
  }

  /** A name is a key in the request, so the second would replace the first. */
  function refuseNamesakes() {
    const names = [...forms.values()].map(({ name }) => name);
    names.forEach(({ input, read }, index) =>
      input.setCustomValidity(read() && names.findIndex((other) => other.read() === read()) < index ? 'Another contract has this name.' : ''));
  }

  return {
    node: h('section', { class: 'stack', 'aria-label': 'Contracts' },
      h('h3', {}, 'Contracts'),
      list,
      h('div', { class: 'row' }, adder, h('small', {}, 'Each of its events is decoded into a table.'))),
    previewed: () => Promise.all([...forms.values()].map((form) => form.previewed())),
    offer: () => ({
      events: [...forms].flatMap(([id, form]) => form.tables().map((table) => ({ ...table, id: `${id} ${table.id}` }))),
      decodes: forms.size > 0,
    }),
    read: () => mapOf([...forms.values()].map(({ name, read }) => [name.read() ?? '', read()]), stored),
  };
}
