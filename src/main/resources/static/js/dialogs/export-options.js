/** The parts of the export form that have defaults. An empty field leaves the default to the server. */

/** @import {BinaryAs, CreateJobRequest, OnVersionChange, ReorgPolicy} from 'blockferry-wire' */
import { h } from '../dom.js';
import { wholeNumber } from '../exact.js';
import { editor } from './editor.js';
import { blockField, checkField, choiceField, fields, numberField, textField, WHOLE_NUMBER, withoutSeparators } from './fields.js';

/** @typedef {ReturnType<typeof editor<CreateJobRequest>>} RequestEditor */

/** @type {Record<ReorgPolicy, string>} */
const REORG_POLICIES = { replace: 'Replace the rows', 'soft-delete': 'Mark the rows as deleted', append: 'Keep the rows and append' };

/** @type {Record<OnVersionChange, string>} */
const VERSION_CHANGES = { refuse: 'Refuse', continue: 'Continue, adding and widening columns', rebuild: 'Rebuild beside it, then switch' };

/** @type {Record<BinaryAs, string>} */
const BINARY_FORMS = { bytes: 'Bytes', hex: '0x text' };

/** @param {RequestEditor} request */
export function exportOptions({ field }) {
  const version = field('on_version_change', (at) => choiceField('On a new dataset version', VERSION_CHANGES, { ...at, hint: 'For a table that another version filled.' }));
  return [
    fields(
      field('start_block', (at) => blockField('Start block', { ...at, placeholder: 'The source’s first', hint: 'A block, latest, or -1000. A table with rows goes on.' })),
      field('end_block', (at) => blockField('End block', { ...at, placeholder: 'Follow the chain', hint: 'A block, latest, or -100 for that far behind the head.' })),
      field('binary_as', (at) => choiceField('Binary columns', BINARY_FORMS, { ...at, hint: 'Addresses, hashes and data.' }))),
    fields(
      field('reorg_policy', (at) => choiceField('On a reorg', REORG_POLICIES, { ...at, hint: 'What happens to the rows of replaced blocks.' })),
      version),
    field('allow_shrink', (at) => shrinkField(at, version.select)).node,
    retentionFields(field),
    h('details', {}, h('summary', {}, 'Confirmations, pace and limits'), fields(
      field('confirmations', confirmationsField),
      field('max_reorg_depth', (at) => numberField('Deepest reorg', { ...at, placeholder: '10,000', hint: 'A deeper one stops the table.' })),
      field('commit_interval_secs', (at) => numberField('Commit interval', { ...at, placeholder: 'The destination’s', hint: 'Seconds, once caught up.' })),
      field('state_heartbeat_secs', (at) => numberField('State heartbeat', { ...at, placeholder: '10', hint: 'Seconds, when appending.' })),
      field('max_streams', (at) => numberField('Backfill streams', { ...at, value: at.value || null, placeholder: 'Automatic', hint: 'Loads at once per table, up to 16.' })),
      field('max_rows_per_second', (at) => numberField('Rows per second', { ...at, value: at.value || null, placeholder: 'No limit', hint: 'A throttle on each table.' })),
      field('verify_every_secs', (at) => numberField('Verify every', { ...at, placeholder: 'Never', hint: 'Seconds. Costs calls at a node, and credits on Snowflake.' })))),
  ];
}

/** Open if it is set, since it deletes rows. @param {RequestEditor['field']} field */
function retentionFields(field) {
  const limits = [
    field('retain_blocks', (at) => numberField('Blocks to keep', { ...at, placeholder: 'All', hint: 'The newest, up to each table’s position.' })),
    field('retain_days', (at) => numberField('Days to keep', { ...at, placeholder: 'All', hint: 'By the time of the block.' })),
  ];
  return h('details', { open: limits.some(({ read }) => read() != null) }, h('summary', {}, 'Keep only recent rows'),
    h('div', { class: 'stack' }, fields(...limits), h('small', {}, 'Older rows are deleted for good. With both, a row stays while either keeps it.')));
}

/** Applies only to a rebuild. @param {{name: string, value?: boolean | null}} at @param {HTMLSelectElement} onVersionChange */
function shrinkField(at, onVersionChange) {
  const { node, read } = checkField('Let the rebuild drop blocks', { ...at, hint: 'Those that only the old table has. A dry run or plan lists them.' });
  const show = () => (node.hidden = onVersionChange.value !== 'rebuild');
  onVersionChange.addEventListener('change', show);
  show();
  return { node, read: () => (node.hidden ? undefined : read()) };
}

/** @param {{name: string, value: unknown}} at */
function confirmationsField({ name, value }) {
  const { node, read } = textField('Confirmations', {
    name,
    value: value?.toString(),
    codes: ['FINALITY_UNKNOWN'],
    placeholder: '0',
    hint: 'Blocks to stay behind the head. For a node, also safe or finalized.',
    pattern: `safe|finalized|${WHOLE_NUMBER}`,
    title: 'A whole number, safe or finalized.',
  });
  return { node, read: () => numberOrWord(read()) };
}

/** @param {string} [text] */
const numberOrWord = (text) => (text && /^\d/.test(text) ? wholeNumber(withoutSeparators(text)) : text);
