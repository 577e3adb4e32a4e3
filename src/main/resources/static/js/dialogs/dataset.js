/** @import {ConnectorKind, DatasetRegistration, DatasetSource, DatasetSummary} from 'blockferry-wire' */
import { deleteDataset, deleteDatasetVersion, dryRunDataset, getDatasetManifest, listConnectors, listDatasets, registerDataset } from '../api.js';
import { h } from '../dom.js';
import { kindName } from '../format.js';
import { ApiFailure } from '../http.js';
import { checkedSave } from './checked-save.js';
import { previewReport } from './dataset-contents.js';
import { openDialog, openOnceLoaded } from './dialog.js';
import { choiceField, fields, textField } from './fields.js';
import { byKind, moreSettings, readSettings, SECRETS_NOTE, settingFields } from './settings.js';

/** Stands for every kind that has a location. The server tells them apart by their files. */
const FILES = 'files';
const DETECT = 'detect';

export const datasetDialog = () => load('New dataset');

/** @param {DatasetSummary} dataset */
export const editDatasetDialog = (dataset) => load(`Edit ${dataset.namespace}/${dataset.name}`, dataset);

/** @param {DatasetSummary} dataset */
export function removeDatasetDialog({ namespace, name, versions }) {
  const choices = [...versions.map((version) => [version, version]), ...(versions.length > 1 ? [['all', 'All versions']] : [])];
  const version = choiceField('Version', Object.fromEntries(choices), {});
  const remove = () => (version.read() === 'all' ? deleteDataset(namespace, name) : deleteDatasetVersion(namespace, name, version.read()));
  openDialog(`Remove ${namespace}/${name}`, [h('p', {}, 'Forgets the dataset. Its files and the exported tables stay.'), version.node],
    { label: 'Remove dataset', look: 'primary danger', run: async () => void (await remove()) });
}

/** @param {string} title @param {DatasetSummary} [stored] */
function load(title, stored) {
  return openOnceLoaded(title, Promise.all([listConnectors(), listDatasets(), stored && manifestOf(stored)]), ([{ sources }, { datasets }, manifest]) =>
    openForm(title, identityFields(datasets, stored), sourceFields(sources, stored?.source), stored, manifest));
}

/** A version keeps its hash only if it is registered again with its manifest. @param {DatasetSummary} dataset */
function manifestOf({ namespace, name, latest_version: version }) {
  return getDatasetManifest(namespace, name, version).catch((failure) => {
    if (failure instanceof ApiFailure && failure.code === 'MANIFEST_NOT_FOUND') {
      return undefined;
    }
    throw failure;
  });
}

/**
 * @param {string} title
 * @param {ReturnType<typeof identityFields>} identity
 * @param {ReturnType<typeof sourceFields>} source
 * @param {DatasetSummary} [stored]
 * @param {object} [manifest]
 */
function openForm(title, identity, source, stored, manifest) {
  /** @returns {DatasetRegistration} */
  const read = () => ({ ...identity.read(), source: source.read(), manifest: identity.read().version === stored?.latest_version ? manifest : undefined });
  openDialog(title, [identity.node, source.nodes],
    ...checkedSave(read, { label: 'Preview', run: preview }, { label: stored ? 'Save' : 'Register', run: registerDataset }));
}

/** @param {DatasetRegistration} dataset */
async function preview(dataset) {
  const found = await dryRunDataset(dataset);
  return { sound: found.contents.warnings.length === 0 && found.tables.every(({ error }) => !error), report: previewReport(found) };
}

/** Registering a version again would move its source, so only the one being edited may exist. @param {DatasetSummary[]} datasets @param {DatasetSummary} [stored] */
function identityFields(datasets, stored) {
  const namespace = textField('Namespace', { name: 'namespace', value: stored?.namespace, required: true, placeholder: 'acme', hint: 'Your team, for example.' });
  const name = textField('Name', { name: 'name', value: stored?.name, required: true, placeholder: 'eth_mainnet', hint: 'Lower-case letters, digits and _.' });
  const version = textField('Version', {
    name: 'version',
    codes: ['DATASET_VERSION_EXISTS'],
    value: stored?.latest_version ?? '1.0.0',
    required: true,
    hint: stored ? 'Raise it to add a version and keep this one.' : 'A semantic version.',
  });
  namespace.input.disabled = name.input.disabled = Boolean(stored);
  const read = () => ({ namespace: namespace.read() ?? '', name: name.read() ?? '', version: version.read() ?? '' });
  const node = fields(namespace, name, version);
  node.addEventListener('input', () => {
    const wanted = read();
    const exists = wanted.version !== stored?.latest_version
      && datasets.some((known) => known.namespace === wanted.namespace && known.name === wanted.name && known.versions.includes(wanted.version));
    version.input.setCustomValidity(exists ? 'The dataset has this version already.' : '');
  });
  return { node, read };
}

/** @param {ConnectorKind[]} kinds @param {DatasetSource} [stored] */
function sourceFields(kinds, stored) {
  const { files = [], others = [] } = Object.groupBy(kinds, ({ settings }) => (settings.some(({ name }) => name === 'location') ? 'files' : 'others'));
  const parts = {
    [FILES]: kindFields(files, stored),
    ...Object.fromEntries(others.toReversed().map((other) => [other.kind, kindFields([other], stored)])),
  };
  const captions = Object.fromEntries(Object.keys(parts).map((key) => [key, key === FILES ? 'Folder or S3 bucket' : kindName(key)]));
  const choice = choiceField('Source', captions, { value: stored?.kind });
  const own = byKind(choice.select, parts);
  return { nodes: [choice.node, own.node], read: () => own.current().read() };
}

/** The settings of all these kinds, each once. @param {ConnectorKind[]} kinds @param {DatasetSource} [source] */
function kindFields(kinds, source) {
  const stored = kinds.some(({ kind }) => kind === source?.kind) ? source : undefined;
  const settings = [...Map.groupBy(kinds.flatMap((kind) => kind.settings), ({ name }) => name).values()].map(([first]) => first);
  const all = settingFields(settings, { stored, prefix: 'source.', codes: ['SOURCE_NOT_ALLOWED', 'SOURCE_INVALID', 'SOURCE_UNREACHABLE', 'SOURCE_UNSUPPORTED'] });
  const { required = [], optional = [] } = Object.groupBy(all, ({ setting }) => (setting.required ? 'required' : 'optional'));
  const formats = Object.fromEntries([[DETECT, 'What the files show'], ...kinds.map(({ kind }) => [kind, kindName(kind)])]);
  const format = choiceField('Format', formats, { name: 'source.kind', value: kinds.length > 1 ? stored?.kind : kinds[0].kind });
  format.node.hidden = kinds.length === 1;
  const anySet = optional.some(({ setting }) => stored && setting.name in stored);
  return {
    nodes: [fields(...required), moreSettings(anySet, fields(format, ...optional)), h('small', { hidden: !required.some(({ setting }) => setting.secret) }, SECRETS_NOTE)],
    read: () => /** @type {DatasetSource} */ ({ kind: format.read() === DETECT ? undefined : format.read(), ...readSettings(all) }),
  };
}
