package dev.blockferry.api.access;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.URI;
import org.junit.jupiter.api.Test;

class AccessSettingsTest {
    private static final InetAddress EVERYWHERE = InetAddress.ofLiteral("0.0.0.0");
    private static final AccessSettings.Oidc NO_OIDC = oidc(null, null);

    @Test
    void beyondLoopbackTheApiNeedsAuthenticationThatIsHardToGuess() {
        assertThatThrownBy(() -> new AccessSettings(null, null, NO_OIDC).requireFitFor(EVERYWHERE, true))
                .hasMessageContaining("BLOCKFERRY_AUTH_ADMIN_TOKEN");
        assertThatThrownBy(() -> new AccessSettings("short", null, NO_OIDC).requireFitFor(EVERYWHERE, true))
                .hasMessageContaining("at least 16");
        assertThatCode(() -> {
                    new AccessSettings("x".repeat(16), null, NO_OIDC).requireFitFor(EVERYWHERE, true);
                    new AccessSettings(null, null, oidc("https://issuer.example", "a")).requireFitFor(EVERYWHERE, true);
                    new AccessSettings(null, null, NO_OIDC).requireFitFor(EVERYWHERE, false);
                })
                .doesNotThrowAnyException();
    }

    @Test
    void settingsThatWouldLetTheWrongCallerInAreRefused() {
        assertThatThrownBy(() -> new AccessSettings("same", "same", NO_OIDC)).hasMessageContaining("must differ");
        assertThatThrownBy(() -> new AccessSettings(" ", null, NO_OIDC)).hasMessageContaining("printable");
        assertThatThrownBy(() -> oidc("https://issuer.example", null)).hasMessageContaining("AUDIENCE");
        assertThatThrownBy(() -> oidc("http://issuer.example", "a")).hasMessageContaining("https://");
    }

    private static AccessSettings.Oidc oidc(String issuer, String audience) {
        return new AccessSettings.Oidc(issuer == null ? null : URI.create(issuer), audience, null, "roles", "a", "r");
    }
}
