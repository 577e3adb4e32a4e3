/** @import {ProviderTest} from 'blockferry-wire' */
import { testProvider } from '../api.js';
import { h } from '../dom.js';
import { words } from '../format.js';
import { badge } from '../parts/widgets.js';
import { openDialog } from './dialog.js';

/** @param {string} name */
export function providerTestDialog(name) {
  const run = async () => testReport(await testProvider(name));
  openDialog(`Test ${name}`, h('p', {}, 'Checks the connection and the grants that an export needs.'), { label: 'Test again', run }).requestSubmit();
}

/** @param {ProviderTest} test */
export function testReport({ checks }) {
  const failedFirst = checks.toSorted((a, b) => Number(a.passed) - Number(b.passed));
  return h('ul', {}, failedFirst.map((check) =>
    h('li', { class: 'entry' },
      h('div', { class: 'row' }, check.passed ? badge('good', 'Passed') : badge('bad', 'Failed'), h('h3', {}, words(check.name))),
      h('p', { class: 'muted' }, check.detail))));
}
