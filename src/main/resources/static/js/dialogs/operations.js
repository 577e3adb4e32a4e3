/** @import {Job, JobTargets, OperationRequest} from 'blockferry-wire' */
import { getJobTargets, raiseJobFloor, repairJob, resetJob, verifyJob } from '../api.js';
import { h } from '../dom.js';
import { number } from '../format.js';
import { notice } from '../parts/widgets.js';
import { openDialog, openOnceLoaded } from './dialog.js';
import { field, fields, numberField, tablesField } from './fields.js';

/** @param {Job} job */
export function verifyDialog(job) {
  const scope = scopeFields(job);
  const effect = 'Compares every row in the destination with the source, and reports the blocks that differ. It only reads, and the export may go on meanwhile.';
  openDialog(`Verify job ${job.id}`, [h('p', {}, effect), scope.nodes],
    { label: 'Verify', look: 'primary', run: async () => void (await verifyJob(job.id, scope.read())) });
}

/** @param {Job} job */
export function repairDialog(job) {
  const scope = scopeFields(job, 'A block below the export’s first loads that history.');
  const effect = `Where a block range differs from the source, its rows in ${job.descriptor.provider} are deleted and written again. Rows that were added or changed by hand are lost.`;
  openDialog(`Repair job ${job.id}`, [notice('warn', null, effect), scope.nodes],
    { label: 'Repair', look: 'primary danger', run: async () => void (await repairJob(job.id, scope.read())) });
}

/** @param {number} jobId @param {string} table @param {number} block */
export function floorDialog(jobId, table, block) {
  const effect = `Verify and repair will leave out the blocks below ${number(block)}. No row is deleted.`;
  const advice = 'Make it the export’s start block too, or a reset loads the older blocks again.';
  openDialog(`Raise the floor of table ${table}`, [h('p', {}, effect), h('small', {}, advice)],
    { label: 'Raise floor', look: 'primary', run: async () => void (await raiseJobFloor(jobId, { tables: [table], block })) });
}

/** @param {Job} job */
export function resetDialog(job) {
  return openOnceLoaded(`Reset job ${job.id}`, getJobTargets(job.id), (targets) => openReset(job, targets));
}

/** @param {Job} job @param {JobTargets} targets */
function openReset(job, targets) {
  const { provider, tables: names } = job.descriptor;
  const caption = (/** @type {string} */ table) => {
    const { name, last_written_by_job: writer } = targets.tables[table];
    return `${name} (${writer == null ? 'no job is known to have written it' : `last written by job ${writer}`})`;
  };
  const tables = tablesField(names, names.length === 1 ? names : [], caption);
  const confirmation = h('input', { required: true, autocomplete: 'off', spellcheck: 'false' });
  confirmation.addEventListener('input', () => confirmation.setCustomValidity(confirmation.value.trim() === provider ? '' : `Type ${provider}.`));
  const effect = `Deletes every row of these tables in ${provider} and forgets their positions. Views, grants and indexes stay. This cannot be undone.`;
  openDialog(`Reset job ${job.id}`, [notice('bad', null, effect), tables.node, field(`Type ${provider} to confirm`, confirmation)],
    { label: 'Delete all rows', look: 'primary danger', run: async () => void (await resetJob(job.id, { tables: tables.read() })) });
}

/** @param {Job} job @param {string} [startHint] */
function scopeFields({ descriptor }, startHint) {
  const tables = tablesField(descriptor.tables, descriptor.tables);
  const start = numberField('From block', { name: 'start_block', placeholder: 'The export’s first', hint: startHint });
  const end = numberField('To block', { name: 'end_block', placeholder: 'The export’s position' });
  return {
    nodes: [tables.node, fields(start, end)],
    /** @returns {OperationRequest} */
    read: () => ({ tables: tables.read(), start_block: start.read(), end_block: end.read() }),
  };
}
