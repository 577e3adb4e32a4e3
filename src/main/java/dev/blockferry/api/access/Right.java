package dev.blockferry.api.access;

import org.jspecify.annotations.Nullable;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.GrantedAuthority;

enum Right implements GrantedAuthority {
    READ,
    WRITE;

    @Override
    public String getAuthority() {
        return name();
    }

    boolean isHeldBy(@Nullable Authentication caller) {
        return caller != null && caller.getAuthorities().contains(this);
    }
}
