/** @import {Action} from './dialog.js' */
import { h } from '../dom.js';
import { button } from '../parts/widgets.js';

/**
 * The two actions of a form whose request can be tried out. Saving tries it first, and stops at a fault unless the user
 * insists: a database may be down for now, or a folder still empty.
 *
 * @template Request
 * @param {() => Request | Promise<Request>} read
 * @param {{label: string, run: (request: Request) => Promise<{sound: boolean, report: Node}>}} check
 * @param {{label: string, run: (request: Request) => Promise<unknown>}} save
 * @returns {Action[]}
 */
export function checkedSave(read, check, save) {
  /** The request that may be saved without another check. */
  let accepted = '';

  /** @param {Request} request */
  async function tried(request) {
    const result = await check.run(request);
    accepted = result.sound ? JSON.stringify(request) : '';
    return result;
  }

  /** @param {HTMLFormElement} form */
  async function saveIfSound(form) {
    const request = await read();
    const doubt = accepted === JSON.stringify(request) ? null : await tried(request);
    if (!doubt || doubt.sound) {
      return void (await save.run(request));
    }
    if (!form.isConnected) {
      throw new Error('Nothing was saved, because its check found something that you need to see.');
    }
    const insist = () => {
      accepted = JSON.stringify(request);
      form.requestSubmit(/** @type {HTMLElement} */ (form.querySelector('footer .primary')));
    };
    return h('div', { class: 'stack' },
      h('div', { class: 'row' }, h('strong', {}, 'Nothing was saved.'), button(`${save.label} anyway`, insist, 'small')),
      doubt.report);
  }

  return [
    { label: check.label, run: async () => (await tried(await read())).report },
    { label: save.label, look: 'primary', run: saveIfSound },
  ];
}
