/** The parts of the export form that have defaults. An empty field leaves the default to the server. */

/** @import {BinaryAs, JobDescriptor, OnVersionChange, ReorgPolicy, TableOptions} from 'blockferry-wire' */
import { h } from '../dom.js';
import { joined, shaping } from '../format.js';
import { choiceField, fields, numberField, tablesField, textField, WHOLE_NUMBER, withoutSeparators } from './fields.js';

/** @type {Record<ReorgPolicy, string>} */
const REORG_POLICIES = { replace: 'Replace the rows', 'soft-delete': 'Mark the rows as deleted', append: 'Keep the rows and append' };

/** @type {Record<OnVersionChange, string>} */
const VERSION_CHANGES = { refuse: 'Refuse', continue: 'Continue, adding and widening columns', rebuild: 'Rebuild beside it, then switch' };

/** @type {Record<BinaryAs, string>} */
const BINARY_FORMS = { bytes: 'Bytes', hex: '0x text' };

/** @param {JobDescriptor} [earlier] */
export function exportOptions(earlier) {
  const start = numberField('Start block', { name: 'start_block', value: earlier?.start_block, placeholder: 'The source’s first', hint: 'A table that has a position continues from it.' });
  const end = textField('End block', {
    name: 'end_block',
    value: earlier?.end_block,
    placeholder: 'Follow the chain',
    hint: 'A block, latest, or -100 for that far behind the head.',
    pattern: `latest|-?${WHOLE_NUMBER}`,
    title: 'A block number, latest, or a negative number.',
  });
  const policy = choiceField('On a reorg', REORG_POLICIES, { value: earlier?.reorg_policy, hint: 'What happens to the rows of replaced blocks.' });
  const version = choiceField('On a new dataset version', VERSION_CHANGES, { value: earlier?.on_version_change, hint: 'For a table that another version filled.' });
  const binary = choiceField('Binary columns', BINARY_FORMS, { value: earlier?.binary_as ?? undefined, hint: 'Addresses, hashes and data.' });
  const shrink = h('input', { type: 'checkbox' });
  const shrinkLabel = h('label', { class: 'check' }, shrink, 'Let the rebuild drop blocks that the old table has. The dry run lists them.');
  const showShrink = () => (shrinkLabel.hidden = version.read() !== 'rebuild');
  version.select.addEventListener('change', showShrink);
  showShrink();
  const confirmations = textField('Confirmations', {
    value: earlier && String(earlier.confirmations),
    placeholder: '0',
    hint: 'Blocks to stay behind the head. For a node, also safe or finalized.',
    pattern: `safe|finalized|${WHOLE_NUMBER}`,
    title: 'A whole number, safe or finalized.',
  });
  const depth = numberField('Deepest reorg', { value: earlier?.max_reorg_depth, placeholder: '10,000', hint: 'A deeper one stops the table.' });
  const interval = numberField('Commit interval', { value: earlier?.commit_interval_secs, placeholder: 'The destination’s', hint: 'Seconds, once caught up.' });
  const heartbeat = numberField('State heartbeat', { value: earlier?.state_heartbeat_secs, placeholder: '10', hint: 'Seconds, when appending.' });
  const streams = numberField('Backfill streams', { value: earlier?.max_streams, placeholder: '2', hint: 'Loads at once per table, up to 16.' });
  const verify = numberField('Verify every', { value: earlier?.verify_every_secs, placeholder: 'Never', hint: 'Seconds. Costs calls at a node, and credits on Snowflake.' });
  const throttle = numberField('Rows per second', { value: earlier?.max_rows_per_second || null, placeholder: 'No limit', hint: 'A throttle on each table.' });
  return {
    nodes: [
      fields(start, end, binary),
      fields(policy, version),
      shrinkLabel,
      h('details', {}, h('summary', {}, 'Confirmations, pace and limits'), fields(confirmations, depth, interval, heartbeat, streams, throttle, verify)),
    ],
    read: () => ({
      start_block: start.read(),
      end_block: withoutSeparators(end.input.value) || undefined,
      binary_as: binary.read(),
      reorg_policy: policy.read(),
      on_version_change: version.read(),
      allow_shrink: (!shrinkLabel.hidden && shrink.checked) || undefined,
      confirmations: numberOrWord(confirmations.read()),
      max_reorg_depth: depth.read(),
      commit_interval_secs: interval.read(),
      state_heartbeat_secs: heartbeat.read(),
      max_streams: streams.read(),
      max_rows_per_second: throttle.read(),
      verify_every_secs: verify.read(),
    }),
  };
}

/** @param {string} [text] */
const numberOrWord = (text) => (text && /^\d/.test(text) ? Number(withoutSeparators(text)) : text);

/** An earlier job's contracts, filters and types have no controls, and are kept. @param {string[]} names @param {JobDescriptor} [earlier] */
export function tableChoice(names, earlier) {
  const contracts = earlier?.contracts ?? {};
  const decoded = Object.keys(contracts).length > 0 ? (earlier?.tables ?? []).filter((name) => !names.includes(name)) : [];
  const tables = tablesField(names, earlier?.tables ?? names, { optional: decoded.length > 0 });
  const options = [...names, ...decoded].map((name) => tableOptions(name, earlier?.table_options[name]));
  const showTicked = () => options.forEach(({ name, node }) => (node.hidden = node.disabled = ![...tables.read(), ...decoded].includes(name)));
  tables.node.addEventListener('input', showTicked);
  showTicked();
  const adoption = 'To adopt a table that something else filled, give the block that it is complete to. It is verified that far, and the export continues from there.';
  return {
    nodes: [
      tables.node,
      h('p', { hidden: decoded.length === 0 }, `Also decodes the events of ${Object.keys(contracts).join(', ')} into ${decoded.join(', ')}.`),
      h('details', { hidden: names.length === 0 },
        h('summary', {}, 'Rename, choose columns or adopt'),
        h('div', { class: 'stack' }, options.map(({ node }) => node), h('small', {}, adoption))),
    ],
    read: () => ({
      tables: tables.read(),
      contracts,
      table_options: Object.fromEntries(options.filter(({ node }) => !node.disabled).map(({ name, read }) => [name, read()])),
    }),
  };
}

/** @param {string} name @param {TableOptions} [earlier] */
function tableOptions(name, earlier) {
  const target = textField('Name in the destination', { value: earlier?.target_name, placeholder: name });
  const columns = textField('Columns', { value: earlier?.columns?.join(', '), placeholder: 'All, or a, b, c' });
  const adopt = numberField('Adopt through block', { value: earlier?.adopt_through_block });
  return {
    name,
    node: h('fieldset', { class: 'table-options' }, h('legend', {}, name), fields(target, columns, adopt), h('small', {}, joined(...shaping(earlier)))),
    /** @returns {TableOptions} */
    read: () => ({
      target_name: target.read(),
      columns: columns.read()?.split(',').map((column) => column.trim()).filter(Boolean),
      adopt_through_block: adopt.read(),
      where: earlier?.where,
      types: earlier?.types,
    }),
  };
}
