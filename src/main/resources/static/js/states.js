/** @import {JobStatus, TableState} from 'blockferry-wire' */

/** @typedef {'good' | 'warn' | 'bad' | 'busy' | 'idle'} Tone */

/** @type {Record<JobStatus | TableState, Tone>} */
export const TONES = {
  SCHEDULED: 'idle',
  PENDING: 'idle',
  RUNNING: 'busy',
  CATCHING_UP: 'busy',
  FOLLOWING: 'good',
  COMPLETED: 'good',
  SOURCE_BEHIND: 'warn',
  ERROR: 'warn',
  RETRYING: 'warn',
  STOP_REQUESTED: 'idle',
  STOPPING: 'idle',
  STOPPED: 'idle',
  FATAL: 'bad',
  FAILED: 'bad',
};

/** @param {JobStatus | TableState} state */
export const isActive = (state) => !['COMPLETED', 'STOPPED', 'FATAL', 'FAILED'].includes(state);

/** @param {JobStatus} status */
export const isStopping = (status) => status === 'STOP_REQUESTED' || status === 'STOPPING';
