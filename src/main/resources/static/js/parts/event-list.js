/** @import {JobEvent} from 'blockferry-wire' */
/** @import {Tone} from '../states.js' */
import { h } from '../dom.js';
import { count, joined, number, time, words } from '../format.js';
import { TONES } from '../states.js';
import { badge, card, empty, table } from './widgets.js';

/** @type {Record<string, Tone | undefined>} */
const EVENT_TONES = { ...TONES, TABLE_RETRYING: 'warn', TABLE_FAILED: 'bad', TABLE_COMPLETED: 'good', SWITCHED: 'good', INDEX: 'busy', STOP_FORCED: 'warn', PROBLEM_BEGAN: 'warn' };

/** Reorgs have a list of their own, since they would bury the rest. @param {JobEvent[]} events oldest first */
export function eventLists(events) {
  const newestFirst = events.toReversed();
  return h('div', { class: 'pair events', 'data-key': 'events' },
    card('Events', eventTable(newestFirst.filter((event) => !event.reorg))),
    card('Reorgs', reorgTable(newestFirst.filter((event) => event.reorg))));
}

/** @param {JobEvent[]} events */
function eventTable(events) {
  return events.length === 0 ? empty('None in the time that events are kept.') : table(events, (event) => event.id, [
    { title: 'Time', cell: (event) => time(event.created_at) },
    {
      title: 'Event',
      cell: (event) => [
        h('div', { class: 'row' },
          badge(EVENT_TONES[event.event_type] ?? 'idle', words(event.event_type)),
          h('span', { class: 'muted' }, joined(event.table, event.actor && `by ${event.actor}`))),
        event.message && h('small', {}, joined(event.error_code, event.message)),
      ],
    },
  ]);
}

/** @param {JobEvent[]} events */
function reorgTable(events) {
  return events.length === 0 ? empty('None so far.') : table(events, (event) => event.id, [
    { title: 'Time', cell: (event) => time(event.created_at) },
    { title: 'Table', cell: (event) => event.table },
    { title: 'Fork block', numeric: true, cell: ({ reorg }) => number(reorg?.fork_block) },
    { title: 'Depth', numeric: true, cell: ({ reorg }) => reorg && count(reorg.depth, 'block') },
    { title: 'Rows retired', numeric: true, cell: ({ reorg }) => number(reorg?.rows_retired) },
  ]);
}
