/** The fields of an export's request. */

/** @import {CreateJobRequest, DatasetSummary, Provider} from 'blockferry-wire' */
import { getDataset } from '../api.js';
import { h } from '../dom.js';
import { failureNotice } from '../parts/widgets.js';
import { editor } from './editor.js';
import { contractList } from './export-contracts.js';
import { exportOptions } from './export-options.js';
import { tableChoice } from './export-tables.js';
import { choiceField, fields } from './fields.js';

/**
 * @typedef {{datasets: DatasetSummary[], providers: Provider[]}} Catalog
 * @typedef {Pick<CreateJobRequest, 'dataset_namespace' | 'dataset_name' | 'version' | 'manifest_hash'>} Source
 */

/** @param {Catalog} catalog @param {CreateJobRequest} [stored] */
export function exportForm({ datasets, providers }, stored) {
  const request = editor(stored);
  const dataset = datasetField(datasets, stored);
  const provider = picker('Provider', providers.map(({ name }) => name), stored?.provider, 'PROVIDER_NOT_FOUND');
  const tables = tableChoice(stored);
  const contracts = contractList(stored?.contracts, showTables);
  const status = h('div', { class: 'outcome', role: 'status' });
  /** Of the chosen dataset, once they are known. @type {string[] | null} */
  let names = null;
  let loading = loadTables();
  dataset.select.addEventListener('change', () => (loading = loadTables()));

  function showTables() {
    tables.ticks.hidden = !names;
    if (names) {
      tables.show({ names, ...contracts.offer() });
    }
  }

  async function loadTables() {
    const source = dataset.read();
    names = null;
    showTables();
    status.replaceChildren(source ? h('p', { class: 'muted' }, 'Loading tables…') : '');
    if (source) {
      const [reply] = await Promise.allSettled([getDataset(source.dataset_namespace, source.dataset_name, revision(source)), contracts.previewed()]);
      if (source === dataset.read()) {
        names = reply.status === 'fulfilled' ? reply.value.tables : null;
        status.replaceChildren(reply.status === 'fulfilled' ? '' : failureNotice(reply.reason));
        showTables();
      }
    }
  }

  return {
    nodes: [fields(dataset, provider), status, tables.ticks, contracts.node, tables.options, exportOptions(request)],

    /** Waits for what the form is still loading, which may show that it is not complete. @returns {Promise<CreateJobRequest>} */
    async read() {
      await Promise.all([loading, contracts.previewed()]);
      if (!names) {
        loading = loadTables();
        throw new Error('The dataset’s tables had not loaded, so nothing was sent. Check them and try again.');
      }
      if (!status.closest('form')?.reportValidity()) {
        throw new Error('The form is not complete, so nothing was sent.');
      }
      return { ...request.read(), ...dataset.read(), provider: provider.read(), ...tables.read(), contracts: contracts.read() };
    },
  };
}

/** @param {Source} source */
const revision = (source) => source.version ?? source.manifest_hash ?? 'latest';

/** @param {Source} source */
const caption = (source) => `${source.dataset_namespace}/${source.dataset_name}@${revision(source)}`;

/** The stored one is offered as it was written, be it latest or a hash. @param {DatasetSummary[]} datasets @param {Source} [stored] */
function datasetField(datasets, stored) {
  /** @type {Source[]} */
  const registered = datasets.flatMap(({ namespace, name, versions }) =>
    versions.map((version) => ({ dataset_namespace: namespace, dataset_name: name, version, manifest_hash: undefined })));
  const kept = stored ? [{ dataset_namespace: stored.dataset_namespace, dataset_name: stored.dataset_name, version: stored.version, manifest_hash: stored.manifest_hash }] : [];
  const sources = new Map([...registered, ...kept].map((source) => [caption(source), source]));
  const choice = picker('Dataset', [...sources.keys()], stored && caption(stored), 'DATASET_NOT_FOUND');
  return { ...choice, read: () => sources.get(choice.read()) };
}

/** Chooses for the user only where there is no doubt. @param {string} label @param {string[]} names @param {string | undefined} stored @param {string} code */
function picker(label, names, stored, code) {
  const value = stored ?? (names.length === 1 ? names[0] : '');
  const choices = Object.fromEntries(['', ...names, value].map((name) => [name, name || 'Choose…']));
  return choiceField(label, choices, { name: label.toLowerCase(), value, codes: [code] });
}
