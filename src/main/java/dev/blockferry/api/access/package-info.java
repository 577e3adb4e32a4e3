/** Who may call the API: bearer tokens, OIDC, and the checks that protect a server without either. */
@NullMarked
package dev.blockferry.api.access;

import org.jspecify.annotations.NullMarked;
