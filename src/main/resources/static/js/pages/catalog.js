/** @import {DatasetSource, Session} from 'blockferry-wire' */
/** @import {Child} from '../dom.js' */
/** @import {Page} from '../main.js' */
import { listDatasets, listProviders } from '../api.js';
import { datasetContentsDialog } from '../dialogs/dataset-contents.js';
import { datasetDialog, editDatasetDialog, removeDatasetDialog } from '../dialogs/dataset.js';
import { providerTestDialog } from '../dialogs/provider-test.js';
import { editProviderDialog, providerDialog, removeProviderDialog } from '../dialogs/provider.js';
import { h } from '../dom.js';
import { isMasked, kindName, number } from '../format.js';
import { button, empty, table } from '../parts/widgets.js';

/** Contents names them all. */
const TABLES_SHOWN = 8;

/** @type {Page} */
export async function providersPage(session) {
  const { providers } = await listProviders();
  const list = providers.length > 0 && table(providers, ({ name }) => name, [
    { title: 'Provider', cell: ({ name, kind }) => [name, h('small', {}, kindName(kind))] },
    { title: 'Database', cell: ({ url, account, database }) => address(url ?? `${account}/${database}`) },
    { title: 'Schema', cell: (provider) => [provider.data_schema, h('small', {}, `state in ${provider.state_schema}`)] },
    {
      title: '',
      cell: (provider) => session.can_write && actions(
        button('Test', () => providerTestDialog(provider.name), 'small'),
        button('Edit', () => editProviderDialog(provider), 'small'),
        button('Remove', () => removeProviderDialog(provider.name), 'small danger')),
    },
  ]);
  return view(session, 'Providers', list, { noun: 'provider', meaning: 'a PostgreSQL or Snowflake database to export into', add: providerDialog });
}

/** @type {Page} */
export async function datasetsPage(session) {
  const { datasets } = await listDatasets();
  const list = datasets.length > 0 && table(datasets, ({ namespace, name }) => `${namespace}/${name}`, [
    { title: 'Dataset', cell: ({ namespace, name, source }) => [`${namespace}/${name}`, h('small', {}, kindName(source.kind))] },
    { title: 'Version', cell: ({ versions: [latest, ...earlier] }) => [latest, earlier.length > 0 && h('small', {}, `also ${earlier.join(', ')}`)] },
    { title: 'Location', cell: ({ source }) => location(source) },
    { title: 'Tables', cell: ({ tables }) => tableNames(tables) },
    {
      title: '',
      cell: (dataset) => actions(
        button('Contents', () => datasetContentsDialog(dataset), 'small'),
        session.can_write && button('Edit', () => editDatasetDialog(dataset), 'small'),
        session.can_write && button('Remove', () => removeDatasetDialog(dataset), 'small danger')),
    },
  ]);
  return view(session, 'Datasets', list, { noun: 'dataset', meaning: 'a node, a folder or a bucket whose tables are to be exported', add: datasetDialog });
}

/** @param {DatasetSource} source */
function location(source) {
  const place = source.location ?? source.url ?? '';
  return isMasked(place) ? h('span', { class: 'muted' }, 'A secret URL') : address(place);
}

/** @param {string[]} tables */
function tableNames(tables) {
  const more = tables.length - TABLES_SHOWN;
  return tables.length === 0
    ? h('span', { class: 'muted' }, 'None seen yet')
    : [tables.slice(0, TABLES_SHOWN).join(', '), more > 0 && h('small', {}, `and ${number(more)} more`)];
}

/** @param {string} text */
const address = (text) => h('code', { class: 'address' }, text);

/** @param {Child[]} buttons */
const actions = (...buttons) => h('div', { class: 'row row-actions' }, buttons);

/** @param {Session} session @param {string} title @param {Child} list @param {{noun: string, meaning: string, add: () => void}} entry */
function view(session, title, list, { noun, meaning, add }) {
  const create = (/** @type {string} */ look) => session.can_write && button(`New ${noun}`, add, look);
  return {
    title,
    content: [
      h('div', { class: 'row' }, h('h1', {}, title), list && create('primary push')),
      h('div', { class: 'card' }, list || empty(h('h2', {}, `No ${noun}s yet`), h('p', {}, `A ${noun} is ${meaning}.`), create('primary'))),
    ],
  };
}
