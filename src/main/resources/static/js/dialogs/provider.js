/** @import {ConnectorKind, Provider} from 'blockferry-wire' */
import { deleteProvider, dryRunProvider, listConnectors, listProviders, registerProvider, replaceProvider } from '../api.js';
import { h } from '../dom.js';
import { kindName } from '../format.js';
import { checkedSave } from './checked-save.js';
import { openDialog, openOnceLoaded } from './dialog.js';
import { choiceField, fields, numberField, textField } from './fields.js';
import { testReport } from './provider-test.js';
import { byKind, moreSettings, readSettings, SECRETS_NOTE, settingFields } from './settings.js';

export const providerDialog = () => load('New provider');

/** @param {Provider} provider */
export const editProviderDialog = (provider) => load(`Edit ${provider.name}`, provider);

/** @param {string} name */
export function removeProviderDialog(name) {
  openDialog(`Remove ${name}`, h('p', {}, 'Forgets this provider and its secrets. The exported tables and their positions stay in the database.'),
    { label: 'Remove provider', look: 'primary danger', run: async () => void (await deleteProvider(name)) });
}

/** @param {string} title @param {Provider} [stored] */
function load(title, stored) {
  return openOnceLoaded(title, Promise.all([listConnectors(), listProviders()]), ([connectors, { providers }]) =>
    openForm(title, connectors.providers, providers.map(({ name }) => name), stored));
}

/** @param {string} title @param {ConnectorKind[]} kinds @param {string[]} taken @param {Provider} [stored] */
function openForm(title, kinds, taken, stored) {
  const name = textField('Name', {
    name: 'name',
    codes: ['PROVIDER_EXISTS'],
    value: stored?.name,
    required: true,
    placeholder: 'warehouse',
    hint: stored ? 'A provider cannot be renamed.' : 'Lower-case letters, digits and _.',
  });
  name.input.disabled = Boolean(stored);
  name.input.addEventListener('input', () => name.input.setCustomValidity(taken.includes(name.read() ?? '') ? 'A provider has this name already.' : ''));
  const kind = choiceField('Kind', Object.fromEntries(kinds.map(({ kind }) => [kind, kindName(kind)])), { name: 'kind', value: stored?.kind });
  const dataSchema = textField('Schema', { name: 'data_schema', value: stored?.data_schema, required: true, placeholder: 'eth', hint: 'For the tables. Created if missing.' });
  const stateSchema = textField('State schema', { name: 'state_schema', value: stored?.state_schema, placeholder: 'amp', hint: 'For positions and the log of changes.' });
  const connections = numberField('Connections', { name: 'max_connections', value: stored?.max_connections, hint: 'At most, from each process.' });

  const own = byKind(kind.select, Object.fromEntries(kinds.map(({ kind, settings }) => {
    const all = settingFields(settings, { stored: stored?.kind === kind ? stored : undefined });
    return [kind, { nodes: [fields(...all)], read: () => readSettings(all) }];
  })));

  const read = () => /** @type {Provider} */ ({
    name: name.read(),
    kind: kind.read(),
    data_schema: dataSchema.read(),
    state_schema: stateSchema.read(),
    max_connections: connections.read(),
    ...own.current().read(),
  });

  openDialog(title,
    [fields(name, kind, dataSchema), own.node, moreSettings(stored?.max_connections != null, fields(stateSchema, connections)), h('small', {}, SECRETS_NOTE)],
    ...checkedSave(read, { label: 'Test connection', run: test }, { label: 'Save', run: stored ? replaceProvider : registerProvider }));
}

/** @param {Provider} provider */
async function test(provider) {
  const result = await dryRunProvider(provider);
  return { sound: result.passed, report: testReport(result) };
}
