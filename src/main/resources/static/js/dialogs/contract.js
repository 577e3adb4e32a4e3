/** One contract of the export form, with a preview of its events' tables that follows what is typed. */

/** @import {Contract, EventPreview, Factory} from 'blockferry-wire' */
import { previewContracts } from '../api.js';
import { h } from '../dom.js';
import { joined } from '../format.js';
import { ApiFailure } from '../http.js';
import { button, failureNotice } from '../parts/widgets.js';
import { abiField } from './abi.js';
import { editor, isBlank } from './editor.js';
import { fields, groupField, linesField, listIn, numberField, textField, ticksField } from './fields.js';
import { markRefused } from './refusals.js';

const NAME = String.raw`[A-Za-z][A-Za-z0-9_\-]{0,99}`;
const TYPING_PAUSE_MS = 300;
const EXAMPLE = 'event Transfer(address indexed from, address indexed to, uint256 value)';

/** @param {{name?: string, stored?: Contract, onPreview: () => void, onRemove: () => void}} options */
export function contractForm({ name: storedName, stored, onPreview, onRemove }) {
  const contract = editor(stored);
  const name = textField('Contract name', {
    value: storedName, required: true, pattern: NAME, placeholder: 'usdc', hint: 'Begins its tables’ names.', title: 'A letter, then letters, digits, _ or -.',
  });
  const addresses = contract.field('addresses', addressesField);
  const abi = contract.field('abi', (at) =>
    abiField('ABI', { ...at, rows: 4, placeholder: EXAMPLE, hint: 'JSON, a Hardhat or Foundry artifact, Etherscan’s reply, or declarations.' }));
  abi.input.required = true;
  const events = contract.field('events', eventsField);
  const factory = factoryForm(stored?.factory);
  const trouble = h('div', { class: 'outcome', role: 'status' });
  const legend = h('legend', { class: 'unseen' });
  const group = h('fieldset', { class: 'contract stack', tabindex: -1 }, legend,
    h('div', { class: 'identity' }, name.node, addresses.node),
    abi.node, trouble, events.node,
    h('details', { open: Boolean(stored?.factory) }, h('summary', {}, 'Factory, start block and table of logs'),
      h('div', { class: 'stack' },
        factory.nodes,
        fields(
          contract.field('start_block', (at) => numberField('Start block', { ...at, placeholder: 'The source’s first', hint: 'No earlier log counts, also of the factory.' })),
          contract.field('source_table', (at) => textField('Table of logs', { ...at, placeholder: 'logs, or the only table' }))))),
    h('div', {}, button('Remove contract', onRemove, 'small danger')));

  const key = () => (name.input.validity.patternMismatch ? undefined : name.read()) ?? 'contract';
  const read = () => ({ ...contract.read(), factory: factory.read() });
  let abiChanged = false;
  let round = 0;
  let pending = previewAfter(0);
  name.input.addEventListener('input', () => (pending = previewAfter(TYPING_PAUSE_MS)));
  abi.input.addEventListener('input', () => {
    abiChanged = true;
    pending = previewAfter(TYPING_PAUSE_MS);
  });
  events.input.addEventListener('input', onPreview);

  /** @param {number} pause */
  async function previewAfter(pause) {
    const mine = ++round;
    legend.textContent = `Contract ${name.read() ?? ''}`.trim();
    group.name = `contracts.${key()}`;
    contract.moveTo(group.name);
    factory.moveTo(`${group.name}.factory`);
    await new Promise((resume) => setTimeout(resume, pause));
    const { abi } = contract.read();
    const wanted = events.read();
    const reply = mine === round && abi ? await previewContracts({ [key()]: { abi, events: wanted } }).catch((failure) => ({ failure })) : { events: [] };
    if (mine !== round) {
      return;
    }
    if (wanted !== events.read()) {
      await previewAfter(0);
    } else if ('failure' in reply) {
      const marked = reply.failure instanceof ApiFailure && markRefused(group, reply.failure);
      trouble.replaceChildren(marked ? '' : failureNotice(reply.failure, 'The events cannot be shown.'));
      events.node.hidden = events.input.disabled = true;
    } else {
      trouble.replaceChildren();
      events.show(reply.events, { abiChanged });
      onPreview();
    }
  }

  return { node: groupField(group), name, read, tables: events.tables, previewed: () => pending };
}

/** As they come from a list, a spreadsheet or a JSON array. @param {{name: string, value?: string[] | null}} at */
function addressesField({ name, value }) {
  const { node, read } = linesField('Addresses', {
    name, value: value?.join('\n'), rows: 2, placeholder: '0x…', hint: 'One on each line. If empty and there is no factory, any address.',
  });
  return { node, read: () => listIn(read(), /[\s,;"'[\]]+/) };
}

/** No list means all that are not anonymous. @param {{name: string, value?: string[] | null}} at */
function eventsField({ name, value }) {
  const ticks = ticksField('Events and their tables', { name, look: 'event-tables' });
  /** @type {EventPreview[]} */
  let events = [];
  let wanted = value;
  ticks.node.hidden = true;

  function takeTicks() {
    const ticked = new Set(ticks.read());
    const byName = Map.groupBy(events, (event) => event.name);
    wanted = events.every((event) => ticked.has(event.declaration) !== event.anonymous)
      ? undefined
      : events.filter((event) => ticked.has(event.declaration)).map((event) => (byName.get(event.name)?.length === 1 ? event.name : event.declaration));
  }
  ticks.input.addEventListener('input', takeTicks);

  return {
    node: ticks.node,
    input: ticks.input,
    read: () => wanted,

    /** @param {EventPreview[]} previews @param {{abiChanged: boolean}} cause a new ABI may lack events that were chosen */
    show(previews, { abiChanged }) {
      events = previews;
      ticks.show(events.map((event) => ({ value: event.declaration, caption: event.name, ticked: event.chosen, detail: eventTable(event) })), 'Choose at least one event.');
      ticks.node.hidden = ticks.input.disabled = events.length === 0;
      if (abiChanged && wanted?.length && events.some((event) => event.chosen)) {
        takeTicks();
      }
    },

    tables() {
      const ticked = new Set(ticks.read());
      return events.map(({ declaration, table }) => ({ id: declaration, name: table, chosen: ticked.has(declaration) }));
    },
  };
}

/** @param {EventPreview} event */
function eventTable({ table, columns, anonymous }) {
  const parameters = columns.filter((column) => column.abi_type);
  const standard = columns.filter((column) => !column.abi_type).map(({ name }) => name);
  return h('details', {},
    h('summary', {}, h('code', {}, table), h('span', { class: 'muted' }, ` ${joined(parameters.map(({ name }) => name).join(', '), anonymous && 'anonymous')}`)),
    h('ul', {}, parameters.map(({ name, abi_type: type }) => h('li', {}, h('code', {}, name), h('span', { class: 'muted' }, ` ${type}`)))),
    h('small', {}, `Like every event table, it also has ${standard.join(', ')}.`));
}

/** @param {Factory | null} [stored] */
function factoryForm(stored) {
  const factory = editor(stored);
  const address = factory.field('address', (at) => textField('Factory address', { ...at, placeholder: '0x…', hint: 'A contract that announces the addresses to follow.' }));
  const parameter = factory.field('parameter', (at) => textField('Parameter with the child', { ...at, placeholder: 'pool', hint: 'It holds an address, or a list of them.' }));
  const event = factory.field('event', (at) => abiField('Announcing event', { ...at, rows: 2, hint: 'Its declaration, or the factory’s ABI.' }));
  const parts = [address, parameter, event];
  const requireAllOrNone = () => parts.forEach(({ input }) => (input.required = parts.some(({ read }) => read())));
  parts.forEach(({ input }) => input.addEventListener('input', requireAllOrNone));
  return {
    nodes: [fields(address, parameter), event.node],
    moveTo: factory.moveTo,
    read: () => (isBlank(factory.read()) ? undefined : factory.read()),
  };
}
