package dev.blockferry.api.access;

import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWKMatcher;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.ResourceRetriever;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import tools.jackson.databind.json.JsonMapper;

/** An issuer's public keys: cached, fetched again for an unknown key but not too often, and kept through an outage. */
final class SigningKeys {
    private static final int TIMEOUT_MILLIS = 5_000;
    private static final int MAX_DOCUMENT_BYTES = 1 << 20;
    private static final Duration TOLERATED_OUTAGE = Duration.ofHours(1);
    private static final ResourceRetriever HTTP =
            new DefaultResourceRetriever(TIMEOUT_MILLIS, TIMEOUT_MILLIS, MAX_DOCUMENT_BYTES);

    private SigningKeys() {}

    /** Returns only once the keys have been fetched. */
    static JWKSource<SecurityContext> of(AccessSettings.Oidc settings) {
        try {
            URI url = settings.jwksUrl() != null ? settings.jwksUrl() : discover(String.valueOf(settings.issuer()));
            JWKSource<SecurityContext> keys = JWKSourceBuilder.create(url.toURL(), HTTP)
                    .refreshAheadCache(false)
                    .outageTolerant(TOLERATED_OUTAGE.toMillis())
                    .build();
            keys.get(new JWKSelector(new JWKMatcher.Builder().build()), null);
            return keys;
        } catch (IOException | KeySourceException e) {
            throw new IllegalStateException(e);
        }
    }

    private static URI discover(String issuer) throws IOException {
        URI configuration = URI.create(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration");
        URI keys = URI.create(JsonMapper.shared()
                .readTree(HTTP.retrieveResource(configuration.toURL()).getContent())
                .path("jwks_uri")
                .asString(""));
        if (!AccessSettings.Oidc.isProtected(keys)) {
            throw new IOException(configuration + " names no https:// jwks_uri");
        }
        return keys;
    }
}
