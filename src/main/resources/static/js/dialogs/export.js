/** Creating and changing an export. */

/** @import {CreateJobRequest, Export, Job, JobProgress} from 'blockferry-wire' */
/** @import {Catalog} from './export-form.js' */
import { getExport, listDatasets, listProviders, planExport, putExport } from '../api.js';
import { exportAddress } from '../format.js';
import { ApiFailure } from '../http.js';
import { setupSteps } from '../parts/setup-steps.js';
import { notice } from '../parts/widgets.js';
import { checkedSave } from './checked-save.js';
import { openDialog, openOnceLoaded } from './dialog.js';
import { dryRunReport, losingRows, planReport } from './dry-run.js';
import { exportForm } from './export-form.js';
import { textField } from './fields.js';

const NEW = 'New export';

/** @returns {Promise<Catalog>} */
export async function loadCatalog() {
  const [{ datasets }, { providers }] = await Promise.all([listDatasets(), listProviders()]);
  return { datasets, providers };
}

/**
 * The request that runs a job again. A start block that its tables ignored is left out, and so is its consent to drop blocks.
 *
 * @param {Job} job
 * @param {JobProgress} progress
 * @returns {CreateJobRequest}
 */
export function requestOf({ descriptor }, progress) {
  const ignored = Object.values(progress.tables).some((table) => (table.start_block ?? Infinity) < (descriptor.start_block ?? 0));
  return {
    ...descriptor,
    kind: undefined,
    manifest_hash: descriptor.version ? undefined : descriptor.manifest_hash,
    start_block: ignored ? undefined : descriptor.start_block,
    allow_shrink: undefined,
  };
}

/** @param {CreateJobRequest} [model] fills the form */
export function newExportDialog(model) {
  return openOnceLoaded(NEW, loadCatalog(), (catalog) =>
    (catalog.datasets.length > 0 && catalog.providers.length > 0 ? openNew(catalog, model) : openDialog(NEW, setupSteps(catalog))));
}

/** @param {Catalog} catalog @param {CreateJobRequest} [model] */
function openNew(catalog, model) {
  const name = textField('Name', {
    name: 'name',
    codes: ['INVALID_EXPORT_NAME', 'EXPORT_EXISTS'],
    required: true,
    pattern: String.raw`[a-z0-9_][a-z0-9_\-]{0,127}`,
    title: 'Lower-case letters, digits, _ and -.',
    hint: 'Lower-case letters, digits, _ and -. It cannot be changed later.',
  });
  const request = exportForm(catalog, model);
  const read = async () => ({ name: name.read() ?? '', job: await request.read() });
  const form = openDialog(NEW, [name.node, request.nodes], ...checkedSave(read, { label: 'Dry run', run: rehearse }, {
    label: 'Start export',
    async run({ name, job }) {
      await putExport(name, job, { onlyCreate: true });
      if (form.isConnected) {
        location.hash = exportAddress(name);
      }
    },
  }));

  /** @param {{name: string, job: CreateJobRequest}} wish @returns {Promise<{sound: boolean, report: Node}>} */
  async function rehearse({ name, job }) {
    const { job_id: existing, dry_run: report } = await planExport(name, job);
    const error = Object.values(report.tables).find((table) => table.error)?.error;
    if (existing != null) {
      throw new ApiFailure(412, 'EXPORT_EXISTS', `There already is an export ${name}. Choose another name, or change that export.`);
    }
    // Nobody sees the report of a dialog that has closed.
    if (error && !form.isConnected) {
      throw new ApiFailure(400, error.error_code, error.error_message);
    }
    return { sound: report.runnable && losingRows(report, job).length === 0, report: dryRunReport(report, job, form) };
  }
}

/** @param {string} name */
export function editExportDialog(name) {
  const title = `Edit ${name}`;
  return openOnceLoaded(title, Promise.all([getExport(name), loadCatalog()]), ([{ request }, catalog]) =>
    (request ? openEdit(title, name, request, catalog) : openDialog(title, notice('warn', null, 'A later release stored this export. Edit it with a controller of that release.'))));
}

/** @param {string} title @param {string} name @param {CreateJobRequest} stored @param {Catalog} catalog */
function openEdit(title, name, stored, catalog) {
  const request = exportForm(catalog, stored);
  let planned = stored;
  let runnable = false;
  openDialog(title, request.nodes,
    { label: 'Show plan', run: showPlan },
    { label: 'Apply', look: 'primary', afterReport: () => runnable, run: apply },
    // A database may be down for now, or a folder still empty.
    { label: 'Apply anyway', afterReport: () => !runnable, run: apply });

  /** @param {HTMLFormElement} form */
  async function showPlan(form) {
    planned = await request.read();
    requireUnchanged(await getExport(name), stored);
    const plan = await planExport(name, planned);
    runnable = plan.dry_run.runnable;
    return planReport(plan, { before: stored, after: planned }, form);
  }

  async function apply() {
    requireUnchanged(await getExport(name), stored);
    await putExport(name, planned, { onlyCreate: false });
  }
}

/** The form holds the whole request, so it would undo what someone else has changed. @param {Export} current @param {CreateJobRequest} opened */
function requireUnchanged(current, opened) {
  if (JSON.stringify(current.request) !== JSON.stringify(opened)) {
    throw new Error(`Export ${current.name} was changed after this form was opened, so nothing was sent. Close the form and edit it again.`);
  }
}
