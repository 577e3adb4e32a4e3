/** @import {DatasetContents, DatasetPreview, DatasetSource, DatasetSummary, PreviewedTable} from 'blockferry-wire' */
import { getDataset, getDatasetContents } from '../api.js';
/** @import {Child} from '../dom.js' */
import { h } from '../dom.js';
import { blockSpan, count as counted, joined, kindName } from '../format.js';
import { facts, notice } from '../parts/widgets.js';
import { openDialog } from './dialog.js';

/** A node's URL is a secret, so it comes masked, or as a reference. @param {DatasetSource} source @returns {[string, Child][]} */
function place(source) {
  if (source.kind !== 'rpc') {
    return [['Location', h('code', {}, source.location ?? source.url)]];
  }
  return [
    ['Node', h('code', {}, source.url)],
    ['Fallbacks', counted(source.fallback_urls?.length ?? 0, 'URL')],
    ['Requests per second', source.max_requests_per_second ? `At most ${source.max_requests_per_second}` : 'No limit'],
  ];
}

/** @param {DatasetSummary} dataset */
export function datasetContentsDialog({ namespace, name, latest_version: version }) {
  async function run() {
    const [{ source }, contents] = await Promise.all([getDataset(namespace, name, version), getDatasetContents(namespace, name, version)]);
    return h('div', { class: 'stack' },
      facts([['Kind', source.kind], ...place(source), ['Tables', contents.tables.join(', ') || '–']]),
      remarks(contents));
  }
  openDialog(`${namespace}/${name}@${version}`, h('p', {}, 'What its source holds now.'), { label: 'Look again', run }).requestSubmit();
}

/** @param {DatasetPreview} preview */
export function previewReport({ kind, contents, tables }) {
  return h('section', { class: 'stack', 'aria-label': 'Preview' },
    h('h3', {}, joined(kindName(kind), counted(tables.length, 'table'))),
    h('ul', {}, tables.map((table) => previewedTable(table, tables.length === 1))),
    remarks(contents));
}

/** @param {PreviewedTable} table @param {boolean} open */
function previewedTable({ name, first_block: first, last_block: last, columns, error }, open) {
  const extent = first == null || last == null ? !error && 'No blocks yet' : joined(blockSpan(first, last), counted(columns.length, 'column'));
  const heading = [h('strong', {}, name), ' ', h('span', { class: 'muted' }, extent)];
  return h('li', { class: 'entry stack' },
    columns.length === 0 ? h('p', {}, heading) : h('details', { open },
      h('summary', {}, heading),
      h('dl', { class: 'columns' }, columns.map((column) => h('div', {}, h('dt', {}, column.name), h('dd', {}, column.type))))),
    error && notice('warn', error.error_code, error.error_message));
}

/** @param {DatasetContents} contents */
function remarks({ warnings, passed_over: passedOver }) {
  return [
    warnings.map((warning) => notice('warn', null, warning)),
    passedOver.length > 0 && h('ul', {}, passedOver.map(({ reason, count, files }) =>
      h('li', { class: 'entry' },
        h('h3', {}, `Passed over: ${reason}`),
        h('p', { class: 'muted' }, files.join(', '), count > files.length && ` and ${count - files.length} more`)))),
  ];
}
