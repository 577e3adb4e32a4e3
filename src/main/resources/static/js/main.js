/**
 * Shows the page that the address names, and keeps it fresh.
 *
 * @typedef {{title: string, content: Child}} View
 * @typedef {(session: Session) => Promise<View>} Page
 */

/** @import {Session} from 'blockferry-wire' */
/** @import {Child} from './dom.js' */
import { getSession } from './api.js';
import { closeDialogs } from './dialogs/dialog.js';
import { h, render } from './dom.js';
import { time } from './format.js';
import { ApiFailure, now, token } from './http.js';
import { datasetsPage, providersPage } from './pages/catalog.js';
import { exportPage } from './pages/export.js';
import { jobPage } from './pages/job.js';
import { overviewPage } from './pages/overview.js';
import { signInView } from './pages/sign-in.js';
import { workersPage } from './pages/workers.js';
import { navigation } from './parts/navigation.js';
import { empty, failureNotice } from './parts/widgets.js';
import { poll, refresh } from './poller.js';

const MISSING = new Map([['JOB_NOT_FOUND', 'job'], ['EXPORT_NOT_FOUND', 'export'], ['INVALID_EXPORT_NAME', 'export']]);

const main = element('page');
const connection = element('connection');

let page = open();
/** @type {number | null} */
let shownAt = null;

addEventListener('hashchange', () => {
  closeDialogs();
  page = open();
  shownAt = null;
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  void refresh();
});
poll(update);

/** @returns {Page} */
function open() {
  main.replaceChildren(h('p', { class: 'empty', role: 'status' }, 'Loading…'));
  const job = /^#\/jobs\/(\d{1,15})$/.exec(location.hash);
  if (job) {
    return jobPage(Number(job[1]));
  }
  const named = /^#\/exports\/(\w[\w-]*)$/.exec(location.hash);
  if (named) {
    return exportPage(named[1]);
  }
  switch (location.hash) {
    case '#/providers':
      return providersPage;
    case '#/datasets':
      return datasetsPage;
    case '#/workers':
      return workersPage;
    default:
      return overviewPage();
  }
}

/** @param {AbortSignal} superseded */
async function update(superseded) {
  /** @type {Session | null} */
  let session = null;
  try {
    session = await getSession();
    const view = session.can_read ? await page(session) : signInView(session);
    if (!superseded.aborted) {
      show(session, view);
    }
  } catch (failure) {
    if (!(failure instanceof ApiFailure)) {
      render(connection, failureNotice(failure, 'The dashboard has a fault, and this page is not up to date.'));
      throw failure;
    }
    if (!superseded.aborted) {
      showFailure(session, failure);
    }
  }
}

/** @param {Session | null} session @param {View} view */
function show(session, view) {
  if (!session?.can_read) {
    closeDialogs();
  }
  document.title = `${view.title} · Blockferry`;
  render(element('navigation'), session && navigation(session));
  render(connection);
  render(main, view.content);
  shownAt = now();
}

/** @param {Session | null} session @param {ApiFailure} failure */
function showFailure(session, failure) {
  const missing = MISSING.get(failure.code ?? '');
  if (failure.status === 401) {
    token.forget();
    show(null, signInView(null, failure));
  } else if (missing) {
    const back = h('a', { href: '#/' }, 'All exports');
    show(session, { title: `No such ${missing}`, content: empty(h('h2', {}, `There is no such ${missing}`), 'It may have been deleted.', back) });
  } else {
    document.title = 'No connection · Blockferry';
    const age = shownAt ? ` What you see is from ${time(shownAt)}.` : '';
    render(connection, failureNotice(failure, `Trying again every few seconds.${age}`));
    if (!shownAt) {
      render(main);
    }
  }
}

/** @param {string} id */
function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}
