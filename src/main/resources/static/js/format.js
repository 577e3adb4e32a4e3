/** @import {Contract, CreateJobRequest, JobDescriptor, TableOptions} from 'blockferry-wire' */
import { now } from './http.js';

const NONE = '–';
const WHOLE = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const TIME = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const DATE = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium' });

/** @param {number | null | undefined} value */
export const number = (value) => (value == null ? NONE : WHOLE.format(/** @type {`${number}`} */ (String(value))));

/** @param {number} value */
export const compact = (value) => COMPACT.format(value);

/** @param {number} amount @param {string} noun */
export const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;

/** @param {number} first @param {number} last */
export const blocks = (first, last) => (first === last ? number(first) : `${number(first)} – ${number(last)}`);

/** @param {number} first @param {number} last */
export const blockSpan = (first, last) => `${first === last ? 'Block' : 'Blocks'} ${blocks(first, last)}`;

/** @param {number} size */
export function bytes(size) {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(size, 1)) / 3), units.length - 1);
  return `${compact(size / 1000 ** power)} ${units[power]}`;
}

/** @param {number} seconds */
export function duration(seconds) {
  const whole = Math.max(0, Math.round(seconds));
  if (whole < 120) {
    return `${whole} s`;
  }
  const minutes = Math.round(whole / 60);
  if (minutes < 120) {
    return `${minutes} min`;
  }
  return minutes < 48 * 60 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} days`;
}

/** @param {string} instant */
export const secondsSince = (instant) => (now() - Date.parse(instant)) / 1000;

/** @param {string} instant */
export const ago = (instant) => `${duration(secondsSince(instant))} ago`;

/** In the browser's zone, with the date unless it is today. @param {string | number} instant */
export function time(instant) {
  const moment = new Date(instant);
  const day = DATE.format(moment);
  return day === DATE.format(now()) ? TIME.format(moment) : `${day}, ${TIME.format(moment)}`;
}

/** CATCHING_UP as "Catching up". @param {string} constant */
export const words = (constant) => constant.charAt(0).toUpperCase() + constant.slice(1).toLowerCase().replaceAll('_', ' ');

const KINDS = new Map([['postgres', 'PostgreSQL'], ['amp', 'Amp files'], ['parquet', 'Plain Parquet'], ['flight', 'Arrow Flight server'], ['rpc', 'EVM node']]);

/** Of a provider or a source. @param {string | null} [kind] */
export const kindName = (kind) => (kind ? (KINDS.get(kind) ?? words(kind)) : NONE);

/** Whether a reply has hidden a secret in it. @param {string} setting */
export const isMasked = (setting) => setting.includes('********');

/** @param {Omit<JobDescriptor | CreateJobRequest, 'kind'>} job */
export const route = (job) => `${job.dataset_namespace}/${job.dataset_name}@${job.version ?? job.manifest_hash?.slice(0, 8)} → ${job.provider}`;

/** @param {string} name */
export const exportAddress = (name) => `#/exports/${name}`;

/** @param {(string | false | null | undefined)[]} parts */
export const joined = (...parts) => parts.filter(Boolean).join(' · ');

/** The first few of a list that may have thousands. @param {unknown[]} values */
export const some = (values) => values.slice(0, 3).join(', ') + (values.length > 3 ? ` and ${number(values.length - 3)} more` : '');

/** Calls to a node: their sum, then each method from the commonest down. @param {Record<string, number>} byMethod */
export function calls(byMethod) {
  const methods = Object.entries(byMethod).sort(([, one], [, other]) => other - one);
  const total = methods.reduce((sum, [, amount]) => sum + amount, 0);
  return `${count(total, 'call')}: ${methods.map(([method, amount]) => `${number(amount)} ${method}`).join(', ')}`;
}

/** How far a node's answers were checked, a sentence each. @param {{checks?: string[] | null, lowered_checks?: string[] | null}} table */
export const checks = (table) => [
  ...(table.checks ? [`Checks: ${table.checks.join(', ')}`] : []),
  ...(table.lowered_checks ?? []).map((why) => `Lowered check: ${why}`),
];

/** A table's filter and types, a sentence each. @param {TableOptions} [options] */
export const shaping = (options) => [
  ...Object.entries(options?.where ?? {}).map(([column, values]) => `Only rows whose ${column} is ${values.length > 1 ? 'one of ' : ''}${some(values)}`),
  ...Object.entries(options?.types ?? {}).map(([column, type]) => `${column} as ${type}`),
];

/** The rows that retention keeps, unless it keeps all. @param {Pick<CreateJobRequest, 'retain_blocks' | 'retain_days'>} job */
export const retained = ({ retain_blocks: blocks, retain_days: days }) =>
  [blocks && count(blocks, 'block'), days && count(days, 'day')].filter(Boolean).map((span) => `the last ${span}`).join(' or ');

/** Whose logs count. @param {Contract} contract */
export const emitters = ({ addresses, factory }) =>
  joined(addresses && some(addresses), factory && `Each ${factory.parameter} that ${factory.address} announces`) || 'Every address';
