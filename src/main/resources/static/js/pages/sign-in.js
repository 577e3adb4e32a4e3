/** @import {Session} from 'blockferry-wire' */
/** @import {ApiFailure} from '../http.js' */
/** @import {View} from '../main.js' */
import { field } from '../dialogs/fields.js';
import { h } from '../dom.js';
import { token } from '../http.js';
import { notice } from '../parts/widgets.js';
import { refresh } from '../poller.js';

/** Why the last token was turned down. It outlasts the token, which is forgotten at once. */
let refusal = '';

/** @param {Session | null} session @param {ApiFailure} [failure] @returns {View} */
export function signInView(session, failure) {
  if (session?.authenticated) {
    refusal = `The token of ${session.actor} has neither the read role nor the admin role.`;
    token.forget();
  }
  refusal = failure?.message ?? refusal;
  const input = h('input', {
    id: 'token',
    type: 'password',
    required: true,
    autofocus: true,
    autocomplete: 'current-password',
    pattern: '[ -~]+',
    title: 'A token has only ASCII characters.',
  });
  const form = h('form', { class: 'card stack sign-in', onsubmit: signIn },
    h('h1', {}, 'Sign in'),
    field('Token', input, 'The admin token, the read token, or a JWT from your identity provider. It is kept until you close this tab.'),
    h('div', { class: 'outcome', role: 'alert' }, refusal && notice('bad', null, refusal)),
    h('button', { type: 'submit', class: 'primary' }, 'Sign in'));

  /** @param {Event} event */
  function signIn(event) {
    event.preventDefault();
    refusal = '';
    token.set(input.value.trim().replace(/^Bearer\s+/i, ''));
    form.reset();
    void refresh();
  }

  return { title: 'Sign in', content: form };
}
