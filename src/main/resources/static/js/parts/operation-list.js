/** @import {Operation, OperationKind, TableReport} from 'blockferry-wire' */
import { floorDialog } from '../dialogs/operations.js';
import { stopOperationDialog } from '../dialogs/stop.js';
import { h } from '../dom.js';
import { ago, blocks, blockSpan, calls, checks, count, joined, number, words } from '../format.js';
import { isActive, isStopping, TONES } from '../states.js';
import { badge, bar, button, card, notice, share, stateBadge, table } from './widgets.js';

const VERDICT_TONES = /** @type {const} */ ({ equal: 'good', differs: 'bad', incomplete: 'warn' });

/** @param {Operation[]} operations newest first @param {{canWrite: boolean}} caller */
export function operationList(operations, { canWrite }) {
  /** Any later operation on a table outdates its suggestion. @param {Operation} operation */
  const suggestions = (operation) => Object.entries(operation.tables).flatMap(([name, { suggested_floor: block }]) =>
    (block != null && operations.find(({ tables }) => Object.hasOwn(tables, name)) === operation ? [floorSuggestion(operation, name, block, canWrite)] : []));
  const current = operations.filter((operation, index) => index === 0 || isActive(operation.status) || suggestions(operation).length > 0);
  const earlier = operations.filter((operation) => !current.includes(operation));
  return operations.length > 0 && card('Operations', [
    current.map((operation) => entry(operation, canWrite, suggestions(operation))),
    earlier.length > 0 && h('details', { class: 'entry' },
      h('summary', {}, count(earlier.length, 'earlier operation')),
      earlier.map((operation) => entry(operation, canWrite))),
  ]);
}

/** @param {Operation} operation @param {boolean} canWrite @param {Node[]} [suggestions] */
function entry(operation, canWrite, suggestions) {
  const { id, kind, status } = operation;
  return h('article', { class: 'entry stack', 'data-key': id },
    h('div', { class: 'row' },
      h('h3', {}, words(kind)),
      status !== 'COMPLETED' && stateBadge(status),
      h('span', { class: 'muted' }, `Operation ${id} · ${ago(operation.created_at)} by ${operation.created_by}`),
      canWrite && isActive(status) &&
        button(`${isStopping(status) ? 'Force stop' : 'Stop'} ${kind}`, () => stopOperationDialog(operation), 'small push')),
    operation.calls && h('small', {}, calls(operation.calls)),
    Object.entries(operation.tables).map(([name, report]) => tableReport(kind, name, report)),
    suggestions);
}

/** @param {Operation} verify @param {string} name @param {number} block @param {boolean} canWrite */
function floorSuggestion({ job_id: job }, name, block, canWrite) {
  return h('div', { class: 'notice idle', 'data-key': `floor of ${name}` }, h('div', { class: 'row' },
    h('p', {}, `Only the oldest rows of table ${name} are missing. If they were meant to go, raise its floor to block ${number(block)}. A repair would load them again.`),
    canWrite && button('Raise the floor', () => floorDialog(job, name, block), 'small push')));
}

/** @param {OperationKind} kind @param {string} name @param {TableReport} report */
function tableReport(kind, name, report) {
  const { start_block: first, end_block: last, current_block: current, differences, error } = report;
  const compared = first != null && last != null && first <= last;
  const scope = joined(
    compared && blockSpan(first, last),
    compared && `${count(report.source_rows, 'row')} in the source, ${number(report.destination_rows)} in the destination`,
    kind === 'floor' && report.floor != null && `Keeps no blocks below ${number(report.floor)}`,
    report.replaced_rows > 0 && `${count(report.replaced_rows, 'row')} of replaced blocks, which are no fault`,
    report.blocks_not_compared > 0 && `${count(report.blocks_not_compared, 'block')} not compared`);
  return h('div', { class: 'stack', 'data-key': name },
    h('div', { class: 'row' }, verdict(kind, report), h('strong', {}, name), h('span', { class: 'muted' }, scope)),
    isActive(report.state) && bar(TONES[report.state], compared && current != null ? share(first, current, last) : 0, `${words(kind)} of ${name}`),
    error && notice(TONES[report.state], error.error_code, error.error_message),
    !error && report.not_compared.map(({ message }) => h('small', {}, message)),
    checks(report).map((note) => h('small', {}, note)),
    differences.length > 0 && table(differences, (range) => range.start_block, [
      { title: 'Blocks', cell: (range) => blocks(range.start_block, range.end_block) },
      { title: 'Missing rows', numeric: true, cell: (range) => number(range.missing) },
      { title: 'Duplicate rows', numeric: true, cell: (range) => number(range.duplicate) },
      { title: 'Unexpected rows', numeric: true, cell: (range) => number(range.unexpected) },
    ]),
    report.truncated && h('small', {}, `Only the first ${count(differences.length, 'range')} are listed. There are more.`));
}

/** @param {OperationKind} kind @param {TableReport} report */
function verdict(kind, report) {
  if (kind === 'verify' && report.verdict) {
    return badge(VERDICT_TONES[report.verdict], words(report.verdict));
  }
  if (report.state !== 'COMPLETED') {
    return report.state === 'CATCHING_UP' ? badge('busy', 'Under way') : stateBadge(report.state);
  }
  if (kind === 'reset') {
    return badge('good', 'Emptied');
  }
  if (kind === 'floor') {
    return badge('good', 'Floor set');
  }
  return badge('good', report.differences.length > 0 ? 'Repaired' : 'Nothing to repair');
}
