/**
 * Modal forms. They lie outside the page, so a refresh never touches them.
 *
 * @typedef {object} Action
 * @property {string} label
 * @property {string} [look]
 * @property {() => Promise<Node | void>} run a node is shown in the dialog, which stays open; nothing closes it
 */

/** @import {Child} from '../dom.js' */
import { h } from '../dom.js';
import { button, failureNotice } from '../parts/widgets.js';
import { refresh } from '../poller.js';

/** @param {string} title @param {Child} content @param {Action[]} actions Enter runs the first */
export function openDialog(title, content, ...actions) {
  const outcome = h('div', { class: 'outcome', role: 'status' });
  const buttons = actions.map(({ label, look }) => h('button', { type: 'submit', class: look }, label));
  const form = h('form', {},
    h('div', { class: 'stack' }, h('h2', {}, title), content, outcome),
    h('footer', { class: 'row' }, button('Close', () => dialog.close()), buttons));
  const dialog = h('dialog', { 'aria-label': title, onclose: () => dialog.remove() }, form);

  // An outcome describes the form as it was submitted.
  let edits = 0;
  form.addEventListener('input', () => {
    edits++;
    outcome.replaceChildren();
  });
  // The browser cannot point at a faulty field that is folded away.
  form.addEventListener('invalid', ({ target }) => {
    form.querySelectorAll('details').forEach((fold) => (fold.open ||= target instanceof Node && fold.contains(target)));
  }, { capture: true });
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (form.ariaBusy === 'true') {
      return;
    }
    const action = actions[buttons.findIndex((candidate) => candidate === event.submitter)] ?? actions[0];
    const submitted = edits;
    form.ariaBusy = 'true';
    outcome.replaceChildren(h('p', { class: 'muted' }, 'Working…'));
    try {
      const report = await action.run();
      if (!report) {
        dialog.close();
        void refresh();
      } else if (edits === submitted) {
        outcome.replaceChildren(report);
      }
    } catch (failure) {
      outcome.replaceChildren(failureNotice(failure));
    }
    form.ariaBusy = 'false';
    outcome.scrollIntoView({ block: 'nearest' });
  });

  document.body.append(dialog);
  dialog.showModal();
  return form;
}
