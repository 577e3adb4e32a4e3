/** @import {CreateJobRequest, DryRunReport, ExportPlan, TableDryRun} from 'blockferry-wire' */
import { h } from '../dom.js';
import { blocks, bytes, calls, joined, number, retained } from '../format.js';
import { badge, notice } from '../parts/widgets.js';
import { changeList } from './changes.js';
import { markRefused, relabelled } from './refusals.js';

/** Also marks the fields that its errors name. @param {DryRunReport} report @param {CreateJobRequest} request @param {HTMLFormElement} form */
export function dryRunReport(report, request, form) {
  const warning = deletionWarning(report, request);
  return h('section', { class: 'stack', 'aria-label': 'Dry run' },
    warning,
    report.runnable
      ? notice(warning ? 'idle' : 'good', null, 'This export can run. The dry run wrote nothing.')
      : notice('bad', null, 'This export cannot run as it is. The dry run wrote nothing.'),
    tablePlans(report, form));
}

/** @param {ExportPlan} plan @param {{before: CreateJobRequest, after: CreateJobRequest}} change @param {HTMLFormElement} form */
export function planReport(plan, change, form) {
  const warning = plan.changed && deletionWarning(plan.dry_run, change.after);
  return h('section', { class: 'stack', 'aria-label': 'Plan' },
    warning,
    plan.dry_run.runnable
      ? notice(plan.changed && !warning ? 'good' : 'idle', null, effect(plan))
      : notice('bad', null, 'The export cannot run like this. Nothing has been changed.'),
    changeList(change, form),
    plan.tables_left.length > 0 && notice('warn', null, `No longer written: ${plan.tables_left.join(', ')}. What is in the destination stays.`),
    tablePlans(plan.dry_run, form));
}

/** The tables that hold rows or could not be asked, if retention applies to them. @param {DryRunReport} report @param {CreateJobRequest} request */
export function losingRows(report, request) {
  return Object.entries(retained(request) ? report.tables : {})
    .filter(([name, plan]) => plan.position != null || plan.rebuild || plan.error || request.table_options?.[name]?.adopt_through_block != null)
    .map(([, plan]) => plan.target_name);
}

/** @param {DryRunReport} report @param {CreateJobRequest} request */
function deletionWarning(report, request) {
  const tables = losingRows(report, request);
  return tables.length > 0
    && notice('bad', null, `Retention deletes rows for good. Only those of ${retained(request)} stay in ${tables.join(', ')}.`);
}

/** @param {ExportPlan} plan */
function effect({ changed, paused, job_id: job }) {
  if (!changed) {
    return 'The export already is like this. Applying changes nothing.';
  }
  return paused ? 'The export stays paused, and takes this change when it is resumed.' : `Applying hands over from job ${job} to a new one.`;
}

/** @param {DryRunReport} report @param {HTMLFormElement} form */
function tablePlans(report, form) {
  Object.values(report.tables).forEach(({ error }) => error && markRefused(form, { code: error.error_code, message: error.error_message }));
  return [
    report.estimated_calls && h('p', {}, `It would make about ${calls(report.estimated_calls)}.`),
    Object.entries(report.tables).map(([name, plan]) => tablePlan(name, plan, form)),
  ];
}

/** @param {string} name @param {TableDryRun} plan @param {HTMLFormElement} form */
function tablePlan(name, plan, form) {
  const outlook = joined(
    plan.target_name !== name && `As ${plan.target_name}`,
    plan.position != null && `Continues after block ${number(plan.position)}`,
    plan.position == null && plan.first_block != null && `From block ${number(plan.first_block)}`,
    plan.end_block != null && `to ${number(plan.end_block)}`,
    plan.source_head != null && `source head ${number(plan.source_head)}`,
    plan.estimated_bytes ? `about ${bytes(plan.estimated_bytes)}` : null);
  const tableDdl = plan.ddl.filter((statement) => !plan.state_ddl.includes(statement));
  return h('div', { class: 'stack' },
    h('div', { class: 'row' }, plan.error ? badge('bad', 'Refused') : badge('good', 'Ready'), h('h3', {}, name), h('span', { class: 'muted' }, outlook)),
    plan.rebuild && h('p', {}, `Rebuilds in ${plan.rebuild.table}, and switches once that has caught up, at block ${number(plan.rebuild.switch_block)} or later.`),
    plan.would_drop.map((range) => notice('warn', null, `The rows of blocks ${blocks(range.start_block, range.end_block)} would go, because ${range.cause}.`)),
    plan.notes.map((note) => notice('warn', null, relabelled(form, note))),
    plan.error && h('p', {}, h('code', { class: 'bad toned' }, plan.error.error_code), ` ${relabelled(form, plan.error.error_message)}`),
    tableDdl.length > 0 && h('details', { open: true }, h('summary', {}, 'SQL for the table'), sql(tableDdl)),
    plan.state_ddl.length > 0 && h('details', {}, h('summary', {}, 'SQL for the export state'), sql(plan.state_ddl)));
}

/** @param {string[]} statements */
function sql(statements) {
  return h('pre', {}, statements.join(';\n\n'));
}
