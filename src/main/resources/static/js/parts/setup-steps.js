/** @import {Catalog} from '../dialogs/export-form.js' */
import { datasetDialog } from '../dialogs/dataset.js';
import { closeDialogs } from '../dialogs/dialog.js';
import { providerDialog } from '../dialogs/provider.js';
import { h } from '../dom.js';
import { some } from '../format.js';
import { badge, button } from './widgets.js';

/** What a first export needs, each with the form that adds it. @param {Catalog} catalog @param {() => void} [createExport] offers the export as a last step */
export function setupSteps({ datasets, providers }, createExport) {
  const ready = datasets.length > 0 && providers.length > 0;
  return h('ol', { class: 'steps' },
    step('A dataset', 'The node, folder or bucket to read.', datasets.map(({ namespace, name }) => `${namespace}/${name}`), 'Add a dataset', () => datasetDialog()),
    step('A provider', 'The PostgreSQL or Snowflake database to fill.', providers.map(({ name }) => name), 'Add a provider', () => providerDialog()),
    createExport && step('An export', 'The tables and contracts to copy.', [], 'Create an export', ready ? createExport : null));
}

/** @param {string} title @param {string} meaning @param {string[]} present @param {string} label @param {(() => void) | null} open */
function step(title, meaning, present, label, open) {
  const begin = open && button(label, () => {
    closeDialogs();
    open();
  }, 'primary');
  return h('li', {}, h('div', {}, h('strong', {}, title), h('small', {}, some(present) || meaning)), present.length > 0 ? badge('good', 'Added') : begin);
}
