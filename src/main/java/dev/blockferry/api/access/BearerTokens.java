package dev.blockferry.api.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.security.authentication.AuthenticationManager;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.oauth2.server.resource.InvalidBearerTokenException;

/** Turns a bearer token into a caller with rights. */
final class BearerTokens implements AuthenticationManager {
    private final AccessSettings settings;
    private final @Nullable OidcTokens oidc;

    BearerTokens(AccessSettings settings) {
        this.settings = settings;
        this.oidc = settings.mode() == AuthMode.OIDC ? new OidcTokens(settings.oidc()) : null;
    }

    static Authentication caller(String actor, List<Right> rights) {
        return UsernamePasswordAuthenticationToken.authenticated(actor, null, rights);
    }

    @Override
    public Authentication authenticate(Authentication request) {
        String token = String.valueOf(request.getCredentials());
        if (matches(token, settings.adminToken())) {
            return caller("admin-token", List.of(Right.READ, Right.WRITE));
        }
        if (matches(token, settings.readToken())) {
            return caller("read-token", List.of(Right.READ));
        }
        if (oidc == null) {
            throw new InvalidBearerTokenException("It is neither the admin token nor the read token.");
        }
        return oidc.authenticate(token);
    }

    /** The time taken depends only on the length of the presented token. */
    private static boolean matches(String presented, @Nullable String configured) {
        return configured != null && MessageDigest.isEqual(presented.getBytes(UTF_8), configured.getBytes(UTF_8));
    }
}
