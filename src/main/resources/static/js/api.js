/** The operations that the dashboard uses, under their names in the API document. */

/** @import * as Wire from 'blockferry-wire' */
import { request } from './http.js';

const segment = encodeURIComponent;

/** @returns {Promise<Wire.Session>} */
export const getSession = () => request('GET', 'session');

/** @param {'active' | 'terminal'} status @param {number} limit @returns {Promise<Wire.JobList>} */
export const listJobs = (status, limit) => request('GET', `jobs?status=${status}&limit=${limit}`);

/** @param {string} name @param {number} limit @returns {Promise<Wire.JobList>} */
export const listJobsOfExport = (name, limit) => request('GET', `jobs?status=all&limit=${limit}&export=${segment(name)}`);

/** @returns {Promise<Wire.ExportList>} */
export const listExports = () => request('GET', 'exports');

/** @param {string} name @returns {Promise<Wire.Export>} */
export const getExport = (name) => request('GET', `exports/${segment(name)}`);

/** @param {string} name @param {Wire.CreateJobRequest} job @param {{onlyCreate: boolean}} how @returns {Promise<Wire.ExportChange>} */
export const putExport = (name, job, { onlyCreate }) => request('PUT', `exports/${segment(name)}`, job, onlyCreate ? { 'If-None-Match': '*' } : {});

/** @param {string} name @param {Wire.CreateJobRequest} job @returns {Promise<Wire.ExportPlan>} */
export const planExport = (name, job) => request('POST', `exports/${segment(name)}/plan`, job);

/** @param {string} name @returns {Promise<Wire.ExportChange>} */
export const pauseExport = (name) => request('POST', `exports/${segment(name)}/pause`);

/** @param {string} name @returns {Promise<Wire.ExportChange>} */
export const resumeExport = (name) => request('POST', `exports/${segment(name)}/resume`);

/** @param {string} name @returns {Promise<void>} */
export const deleteExport = (name) => request('DELETE', `exports/${segment(name)}`);

/** @param {Record<string, Wire.Contract>} contracts @returns {Promise<Wire.ContractPreview>} */
export const previewContracts = (contracts) => request('POST', 'contracts/preview', { contracts });

/** @param {number} id @returns {Promise<Wire.Job>} */
export const getJob = (id) => request('GET', `jobs/${id}`);

/** @param {number} id @returns {Promise<Wire.JobProgress>} */
export const getJobProgress = (id) => request('GET', `jobs/${id}/progress`);

/** @param {number} id @returns {Promise<Wire.JobTargets>} */
export const getJobTargets = (id) => request('GET', `jobs/${id}/targets`);

/** @param {number} id @returns {Promise<Wire.JobHistory>} */
export const getJobHistory = (id) => request('GET', `jobs/${id}/history`);

/** @param {number} id @returns {Promise<Wire.JobEventList>} */
export const listJobEvents = (id) => request('GET', `jobs/${id}/events`);

/** @param {number} id @param {{force: boolean}} how @returns {Promise<void>} */
export const stopJob = (id, { force }) => request('PUT', `jobs/${id}/stop?force=${force}`);

/** @param {number} id @returns {Promise<void>} */
export const deleteJob = (id) => request('DELETE', `jobs/${id}`);

/** @param {number} id @param {Wire.OperationRequest} scope @returns {Promise<Wire.OperationCreated>} */
export const verifyJob = (id, scope) => request('POST', `jobs/${id}/verify`, scope);

/** @param {number} id @param {Wire.OperationRequest} scope @returns {Promise<Wire.OperationCreated>} */
export const repairJob = (id, scope) => request('POST', `jobs/${id}/repair`, scope);

/** @param {number} id @param {Wire.ResetRequest} scope @returns {Promise<Wire.OperationCreated>} */
export const resetJob = (id, scope) => request('POST', `jobs/${id}/reset`, scope);

/** @param {number} id @param {Wire.FloorRequest} floor @returns {Promise<Wire.OperationCreated>} */
export const raiseJobFloor = (id, floor) => request('POST', `jobs/${id}/floor`, floor);

/** @param {number} [jobId] @returns {Promise<Wire.OperationList>} */
export const listOperations = (jobId) => request('GET', jobId ? `operations?job_id=${jobId}` : 'operations');

/** @param {number} id @param {{force: boolean}} how @returns {Promise<void>} */
export const stopOperation = (id, { force }) => request('PUT', `operations/${id}/stop?force=${force}`);

/** @returns {Promise<Wire.ProblemList>} */
export const listProblems = () => request('GET', 'problems');

/** @param {number} id @returns {Promise<void>} */
export const dismissProblem = (id) => request('DELETE', `problems/${id}`);

/** @returns {Promise<Wire.WorkerList>} */
export const listWorkers = () => request('GET', 'workers');

/** @returns {Promise<Wire.ConnectorList>} */
export const listConnectors = () => request('GET', 'connectors');

/** @param {Wire.Provider} provider @returns {Promise<Wire.ProviderTest>} */
export const dryRunProvider = (provider) => request('POST', 'providers/dry-run', provider);

/** @param {Wire.Provider} provider @returns {Promise<Wire.Provider>} */
export const registerProvider = (provider) => request('POST', 'providers', provider);

/** @param {Wire.Provider} provider @returns {Promise<Wire.Provider>} */
export const replaceProvider = (provider) => request('PUT', `providers/${segment(provider.name)}`, provider);

/** @param {string} name @returns {Promise<void>} */
export const deleteProvider = (name) => request('DELETE', `providers/${segment(name)}`);

/** @returns {Promise<Wire.ProviderList>} */
export const listProviders = () => request('GET', 'providers');

/** @param {string} name @returns {Promise<Wire.ProviderTest>} */
export const testProvider = (name) => request('POST', `providers/${segment(name)}/test`);

/** @returns {Promise<Wire.DatasetList>} */
export const listDatasets = () => request('GET', 'datasets');

/** @param {Wire.DatasetRegistration} dataset @returns {Promise<Wire.DatasetPreview>} */
export const dryRunDataset = (dataset) => request('POST', 'datasets/dry-run', dataset);

/** @param {Wire.DatasetRegistration} dataset @returns {Promise<Wire.Dataset>} */
export const registerDataset = (dataset) => request('POST', 'datasets', dataset);

/** @param {string} namespace @param {string} name @returns {Promise<void>} */
export const deleteDataset = (namespace, name) => request('DELETE', `datasets/${segment(namespace)}/${segment(name)}`);

/** @param {string} namespace @param {string} name @param {string} revision */
const version = (namespace, name, revision) => `datasets/${segment(namespace)}/${segment(name)}/versions/${segment(revision)}`;

/** @param {string} namespace @param {string} name @param {string} revision @returns {Promise<Wire.Dataset>} */
export const getDataset = (namespace, name, revision) => request('GET', version(namespace, name, revision));

/** @param {string} namespace @param {string} name @param {string} revision @returns {Promise<Wire.DatasetContents>} */
export const getDatasetContents = (namespace, name, revision) => request('GET', `${version(namespace, name, revision)}/contents`);

/** @param {string} namespace @param {string} name @param {string} revision @returns {Promise<object>} */
export const getDatasetManifest = (namespace, name, revision) => request('GET', `${version(namespace, name, revision)}/manifest`);

/** @param {string} namespace @param {string} name @param {string} revision @returns {Promise<void>} */
export const deleteDatasetVersion = (namespace, name, revision) => request('DELETE', version(namespace, name, revision));
