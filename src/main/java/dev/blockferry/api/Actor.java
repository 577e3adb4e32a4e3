package dev.blockferry.api;

import org.springframework.security.authentication.AnonymousAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;

/** Who is making the request that the current thread serves. */
public final class Actor {
    private Actor() {}

    /** {@code admin-token}, {@code read-token}, {@code oidc:} and a user's name, or {@code anonymous}. */
    public static String current() {
        Authentication caller = SecurityContextHolder.getContext().getAuthentication();
        return caller == null || caller instanceof AnonymousAuthenticationToken ? "anonymous" : caller.getName();
    }
}
