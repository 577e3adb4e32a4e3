/**
 * Modal forms. They lie outside the page, so a refresh never touches them.
 *
 * @typedef {object} Action
 * @property {string} label
 * @property {string} [look]
 * @property {() => boolean} [afterReport] offered only if this holds, and while another action's report on the form, as it
 *   is now, is shown
 * @property {(form: HTMLFormElement) => Promise<Node | string | void>} run a node is shown in the dialog, which stays
 *   open. Nothing closes it, and so does an address, which is then shown. A failure is shown at the field that it names.
 */

/** @import {Child} from '../dom.js' */
import { h } from '../dom.js';
import { ApiFailure } from '../http.js';
import { button, failureNotice, notice } from '../parts/widgets.js';
import { refresh } from '../poller.js';
import { clearRefused, markRefused, relabelled, unfold } from './refusals.js';

/** Counts the times that the page under the dialogs has gone. */
let departures = 0;

/** A dialog belongs to the page that opened it. */
export function closeDialogs() {
  departures++;
  document.querySelectorAll('dialog').forEach((dialog) => dialog.close());
}

/**
 * For a dialog that needs something from the server. It does not open if the user has moved on meanwhile.
 *
 * @template Loaded
 * @param {string} title
 * @param {Promise<Loaded>} loading
 * @param {(loaded: Loaded) => void} open
 */
export async function openOnceLoaded(title, loading, open) {
  const asked = departures;
  const show = await loading.then((loaded) => () => open(loaded), (failure) => () => openDialog(title, failureNotice(failure)));
  if (asked === departures && !document.querySelector('dialog[open]')) {
    show();
  }
}

/** @param {string} title @param {Child} content @param {Action[]} actions Enter runs the first */
export function openDialog(title, content, ...actions) {
  const outcome = h('div', { class: 'outcome', role: 'status' });
  const buttons = actions.map(({ label, look, afterReport }) => h('button', { type: 'submit', class: look, hidden: Boolean(afterReport) }, label));
  const form = h('form', {},
    h('div', { class: 'stack' }, h('h2', {}, title), content, outcome),
    h('footer', { class: 'row' }, button('Close', () => dialog.close()), buttons));
  const dialog = h('dialog', { 'aria-label': title, onclose: () => dialog.remove() }, form);

  // An outcome describes the form as it was submitted.
  let edits = 0;
  form.addEventListener('input', () => {
    edits++;
    outcome.replaceChildren();
    offerFollowUps(false);
    clearRefused(form);
  });
  form.addEventListener('invalid', ({ target }) => target instanceof Node && unfold(form, target), { capture: true });
  form.addEventListener('submit', (event) => {
    event.preventDefault();
    if (form.ariaBusy !== 'true') {
      void submit(actions[buttons.findIndex((candidate) => candidate === event.submitter)] ?? actions[0]);
    }
  });

  /** @param {Action} action */
  async function submit(action) {
    const submitted = edits;
    form.ariaBusy = 'true';
    clearRefused(form);
    if (!action.afterReport) {
      offerFollowUps(false);
    }
    outcome.replaceChildren(h('p', { class: 'muted' }, 'Working…'));
    try {
      const result = await action.run(form);
      if (!(result instanceof Node)) {
        finish(result);
      } else if (edits === submitted) {
        outcome.replaceChildren(result);
        offerFollowUps(true);
        outcome.scrollIntoView({ block: 'nearest' });
      }
    } catch (failure) {
      offerFollowUps(false);
      if (dialog.open) {
        showFailure(failure);
      } else {
        showLate(title, explained(form, failure), () => {
          show();
          showFailure(failure);
        });
      }
    }
    form.ariaBusy = 'false';
  }

  /** @param {boolean} offered */
  function offerFollowUps(offered) {
    actions.forEach(({ afterReport }, index) => (buttons[index].hidden = afterReport !== undefined && !(offered && afterReport())));
  }

  /** @param {string | void} address */
  function finish(address) {
    if (address && dialog.open) {
      location.hash = address;
    }
    dialog.close();
    void refresh();
  }

  /** @param {unknown} failure */
  function showFailure(failure) {
    const refused = failure instanceof ApiFailure ? markRefused(form, failure) : undefined;
    outcome.replaceChildren(refused ? '' : explained(form, failure));
    (refused?.parentElement ?? outcome).scrollIntoView({ block: 'nearest' });
    refused?.focus();
  }

  function show() {
    document.body.append(dialog);
    dialog.showModal();
  }

  show();
  return form;
}

/** @param {HTMLFormElement} form @param {unknown} failure */
function explained(form, failure) {
  return failure instanceof ApiFailure ? notice('bad', failure.code, relabelled(form, failure.message)) : failureNotice(failure);
}

/** A failure whose dialog has closed stays above every page until it is dealt with. @param {string} title @param {HTMLElement} failure @param {() => void} reopen */
function showLate(title, failure, reopen) {
  const back = () => {
    failure.remove();
    reopen();
  };
  failure.prepend(h('div', { class: 'row' },
    h('strong', {}, `Did not succeed: ${title}`),
    button('Back to the form', back, 'small push'),
    button('Dismiss', () => failure.remove(), 'small')));
  document.getElementById('late')?.append(failure);
}
