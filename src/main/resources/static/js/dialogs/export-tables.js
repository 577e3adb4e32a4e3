/** The tables of the export form, and the options of each. What the user chose outlives a change of dataset or contracts. */

/** @import {CreateJobRequest, TableOptions} from 'blockferry-wire' */
import { h } from '../dom.js';
import { joined, shaping } from '../format.js';
import { editor, isBlank, mapOf } from './editor.js';
import { fields, listIn, NO_TABLE, numberField, textField, ticksField } from './fields.js';

/** @typedef {{id: string, name: string, chosen: boolean}} Table an event's table keeps its id when its contract is renamed */

const ADOPTION = 'To adopt a table that something else filled, give the block that it is complete to. It is verified that far, and the export continues from there.';
const DESIGN = 'Partitions and indexes are for PostgreSQL. An index is a list of columns, and a semicolon begins the next.';

/** @param {CreateJobRequest} [stored] */
export function tableChoice(stored) {
  const ticks = ticksField('Tables', { name: 'tables', codes: ['TABLE_NOT_FOUND'] });
  const unseen = h('small', { hidden: true }, 'None has been seen yet. The export takes all that the source has when it starts.');
  const optionList = h('div', { class: 'stack' });
  const fold = h('details', { hidden: true }, h('summary', {}, 'Names, columns, indexes and adoption'), h('div', { class: 'stack' }, optionList, h('small', {}, ADOPTION), h('small', {}, DESIGN)));
  /** By table id. @type {Map<string, ReturnType<typeof tableOptions>>} */
  const options = new Map();
  /** Every name that an event's table has had. @type {Set<string>} */
  const eventNames = new Set();
  /** Nothing while the choice is left to the default. @type {string[] | undefined} */
  let picked = stored?.tables?.length ? stored.tables : undefined;
  let touched = false;
  let offer = { names: /** @type {string[]} */ ([]), events: /** @type {Table[]} */ ([]), decodes: false };

  ticks.input.addEventListener('input', () => {
    picked = ticks.read();
    touched = true;
    showOptions();
  });

  /** @param {typeof offer} offered the dataset's tables, those of the contracts' events, and whether there is a contract */
  function show(offered) {
    offer = offered;
    offer.events.forEach(({ name }) => eventNames.add(name));
    // Contracts make the API's default none. An export that has all tables must not lose them by gaining a contract.
    const byDefault = (stored ? !isBlank(stored.contracts ?? {}) : offer.decodes) ? [] : offer.names;
    const ticked = picked?.filter((name) => offer.names.includes(name) || !eventNames.has(name)) ?? byDefault;
    const choices = [...new Set([...offer.names, ...ticked])].map((name) =>
      ({ value: name, caption: offer.names.includes(name) ? name : `${name} (not seen in this version)`, ticked: ticked.includes(name) }));
    ticks.show(choices, offer.decodes ? '' : NO_TABLE);
    unseen.hidden = choices.length > 0;
    showOptions();
  }

  function showOptions() {
    const ticked = ticks.read();
    const tables = [...new Set([...offer.names, ...ticked])].map((name) => ({ id: name, name, chosen: ticked.includes(name) })).concat(offer.events);
    for (const { id, name } of tables.filter(({ id }) => !options.has(id))) {
      const entry = tableOptions(name, stored?.table_options?.[name]);
      options.set(id, entry);
      optionList.append(entry.node);
    }
    const chosen = new Map(tables.filter((table) => table.chosen).map(({ id, name }) => [id, name]));
    options.forEach((entry, id) => entry.useFor(chosen.get(id)));
    fold.hidden = chosen.size === 0;
  }

  /** As it was stored, for as long as that means what is ticked. */
  function readTables() {
    const dropped = (/** @type {string} */ name) => eventNames.has(name) && !offer.events.some((event) => event.chosen && event.name === name);
    const same = picked ? !picked.some(dropped) : !offer.decodes || ticks.read().length === 0;
    return !touched && same ? stored?.tables : ticks.read();
  }

  /** The options of a table that the form has never shown are kept. */
  function readOptions() {
    const entries = [...options.values()];
    const shown = new Set(entries.map(({ storedAs }) => storedAs));
    const kept = Object.entries(stored?.table_options ?? {}).filter(([name]) => !shown.has(name));
    return mapOf([...kept, ...entries.flatMap(({ read }) => read())], stored?.table_options);
  }

  return {
    ticks: h('div', {}, ticks.node, unseen),
    options: fold,
    show,
    read: () => ({ tables: readTables(), table_options: readOptions() }),
  };
}

/** @param {string} storedAs @param {TableOptions} [stored] */
function tableOptions(storedAs, stored) {
  const options = editor(stored);
  const target = options.field('target_name', (at) => textField('Name in the destination', at));
  const legend = h('legend');
  const node = h('fieldset', { class: 'table-options' }, legend,
    fields(
      target,
      options.field('columns', columnsField),
      options.field('adopt_through_block', (at) => numberField('Adopt through block', at)),
      options.field('partition_blocks', (at) => numberField('Blocks per partition', { ...at, codes: ['TOO_MANY_PARTITIONS'] })),
      options.field('indexes', indexesField)),
    h('small', {}, joined(...shaping(stored))));
  return {
    node,
    storedAs,

    /** @param {string} [name] the table's, unless it is not exported */
    useFor(name) {
      node.hidden = node.disabled = name == null;
      legend.textContent = target.input.placeholder = name ?? '';
      options.moveTo(`table_options.${name}`);
    },

    /** @returns {[string, TableOptions][]} */
    read: () => (node.disabled || (!stored && isBlank(options.read())) ? [] : [[target.input.placeholder, options.read()]]),
  };
}

/** @param {{name: string, value?: string[] | null}} at */
function columnsField({ name, value }) {
  const { node, read } = textField('Columns', { name, value: value?.join(', '), codes: ['COLUMN_NOT_FOUND'], placeholder: 'All, or a, b, c' });
  return { node, read: () => listIn(read(), ',') };
}

/** @param {{name: string, value?: string[][] | null}} at */
function indexesField({ name, value }) {
  const { node, read } = textField('Indexes', {
    name,
    value: value?.map((columns) => columns.join(', ')).join('; '),
    codes: ['COLUMN_NOT_FOUND'],
    placeholder: 'None, or a; b, c',
  });
  return { node, read: () => listIn(read(), ';')?.map((index) => listIn(index, ',') ?? []) };
}
