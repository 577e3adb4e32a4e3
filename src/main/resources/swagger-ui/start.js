/** Swagger UI with the token of the dashboard's tab, which it adds to requests and never shows. */

import { request, token } from '/js/http.js';

const nothing = () => null;

SwaggerUIBundle({
  url: '/openapi.json',
  dom_id: '#api',
  deepLinking: true,
  // Or Swagger UI would send the document's address to a public validator.
  validatorUrl: null,
  requestInterceptor(sent) {
    if (token.get()) {
      sent.headers.Authorization = `Bearer ${token.get()}`;
    }
    return sent;
  },
  // The curl command then lacks the token.
  showMutatedRequest: false,
  // Its own sign-in shows a token as it is typed, and in every curl command.
  plugins: [() => ({ components: { authorizeBtn: nothing, authorizeOperationBtn: nothing } })],
});

document.getElementById('caller').textContent = await request('GET', '/session').then(caller, (failure) => `${failure.message} Sign in on the dashboard.`);

function caller(session) {
  if (session.authenticated) {
    return `Requests are sent as ${session.actor}. The curl commands leave out the token: add -H "Authorization: Bearer TOKEN".`;
  }
  return session.can_read ? '' : 'To send requests, sign in on the dashboard and choose API there.';
}
