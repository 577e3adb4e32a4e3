package dev.blockferry.api.access;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.blockferry.testing.ApiClient;
import dev.blockferry.testing.Reply;
import dev.blockferry.testing.Service;
import dev.blockferry.testing.TestPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** A controller with both tokens and an OIDC issuer on loopback. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AccessTest {
    private static final String ADMIN = "admin!token$with:punctuation";
    private static final String READ = "read-token-for-tests";

    private static HttpServer issuer;
    private static RSAKey key;
    private static Service api;
    private static volatile boolean issuerIsDown;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, JOSEException {
        key = new RSAKeyGenerator(2048).keyID("first").generate();
        issuer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        serve("/realm/.well-known/openid-configuration", "{\"jwks_uri\":\"" + issuerUrl() + "/keys\"}");
        serve("/realm/keys", new JWKSet(key).toString());
        issuer.start();
        api = Service.role("controller")
                .database(TestPostgres.newDatabase())
                .folder(folder)
                .set("BLOCKFERRY_AUTH_ADMIN_TOKEN", ADMIN + "\n")
                .set("BLOCKFERRY_AUTH_READ_TOKEN", READ)
                .set("BLOCKFERRY_AUTH_OIDC_ISSUER", issuerUrl())
                .set("BLOCKFERRY_AUTH_OIDC_AUDIENCE", "blockferry")
                .set("BLOCKFERRY_AUTH_OIDC_ROLES_CLAIM", "realm_access.roles")
                .start();
    }

    @AfterAll
    static void stop() {
        api.close();
        issuer.stop(0);
    }

    @Test
    @Order(1) // Before the keys are cached.
    void anIssuerThatIsDownFailsOnlyItsOwnTokensAndOnlyUntilItIsBack() throws JOSEException {
        ApiClient user = withJwt(claims("blockferry-read"), key);
        issuerIsDown = true;
        user.get("/providers").assertRefused(503, "IDENTITY_PROVIDER_UNAVAILABLE");
        api.withToken(READ).get("/providers").ok();
        api.withToken("wrong").get("/providers").assertRefused(401, "UNAUTHENTICATED");

        issuerIsDown = false;
        user.get("/providers").ok();
    }

    @Test
    void withoutATokenOnlyProbesAndStaticFilesAnswer() {
        for (String open : List.of("/healthz", "/readyz", "/session", "/docs", "/docs/start.js", "/openapi.json")) {
            assertThat(api.get(open).status()).as(open).isEqualTo(200);
        }
        assertThat(api.get("/").status()).isNotEqualTo(401);
        for (String closed : List.of("/providers", "/providers/app.js", "/datasets", "/jobs", "/workers", "/metrics")) {
            Reply reply = api.get(closed);
            reply.assertRefused(401, "UNAUTHENTICATED");
            assertThat(reply.headers().firstValue("WWW-Authenticate")).contains("Bearer");
        }
        api.post("/healthz").assertRefused(401, "UNAUTHENTICATED");
        api.get("/providers?access_token=" + READ).assertRefused(401, "UNAUTHENTICATED");
        assertThat(session(api)).isEqualTo("anonymous false false");
    }

    @Test
    void theReadTokenReadsAndTheAdminTokenWrites() {
        assertThat(api.withToken(READ).get("/metrics").status()).isEqualTo(200);
        api.withToken(READ).delete("/providers/p").assertRefused(403, "FORBIDDEN");
        api.withToken(READ).post("/providers/p/test").assertRefused(403, "FORBIDDEN");
        api.withToken(ADMIN).delete("/providers/p").assertRefused(404, "PROVIDER_NOT_FOUND");
        api.withToken(ADMIN + "x").get("/session").assertRefused(401, "UNAUTHENTICATED");
        api.withHeader("Authorization", "Bearer ").get("/providers").assertRefused(401, "UNAUTHENTICATED");

        assertThat(session(api.withToken(READ))).isEqualTo("read-token true false");
        assertThat(session(api.withToken(ADMIN))).isEqualTo("admin-token true true");
    }

    @Test
    void aJwtHasTheRightsOfItsRoles() throws JOSEException {
        assertThat(session(withJwt(claims("blockferry-admin").claim("preferred_username", "operator"), key)))
                .isEqualTo("oidc:operator true true");
        assertThat(session(withJwt(claims("blockferry-read"), key))).isEqualTo("oidc:subject true false");
        withJwt(claims("unrelated"), key).get("/providers").assertRefused(403, "FORBIDDEN");
    }

    @Test
    void aJwtThatIsNotTheIssuersCurrentOneForThisAudienceIsRefused() throws JOSEException {
        String admin = "blockferry-admin";
        RSAKey other = new RSAKeyGenerator(2048).keyID("first").generate();
        RSAKey unknown = new RSAKey.Builder(other).keyID("unknown").build();

        for (ApiClient caller : List.of(
                withJwt(claims(admin).audience("another-application"), key),
                withJwt(claims(admin).issuer("https://other.example"), key),
                withJwt(claims(admin).expirationTime(Date.from(Instant.now().minusSeconds(600))), key),
                withJwt(claims(admin).expirationTime(null), key),
                withJwt(claims(admin), other),
                withJwt(claims(admin), unknown),
                withJwt(claims(admin), unknown),
                withJwt(claims(admin), unknown),
                api.withToken(new PlainJWT(claims(admin).build()).serialize()))) {
            caller.get("/providers").assertRefused(401, "UNAUTHENTICATED");
        }
    }

    private static String session(ApiClient caller) {
        var session = caller.get("/session").ok();
        return session.get("actor").asString() + " " + session.get("can_read") + " " + session.get("can_write");
    }

    private static JWTClaimsSet.Builder claims(String role) {
        return new JWTClaimsSet.Builder()
                .issuer(issuerUrl())
                .audience("blockferry")
                .subject("subject")
                .expirationTime(Date.from(Instant.now().plusSeconds(3600)))
                .claim("realm_access", Map.of("roles", List.of(role)));
    }

    private static ApiClient withJwt(JWTClaimsSet.Builder claims, RSAKey signer) throws JOSEException {
        JWSHeader header = new JWSHeader.Builder(JWSAlgorithm.RS256)
                .type(new JOSEObjectType("at+jwt"))
                .keyID(signer.getKeyID())
                .build();
        SignedJWT jwt = new SignedJWT(header, claims.build());
        jwt.sign(new RSASSASigner(signer));
        return api.withToken(jwt.serialize());
    }

    private static String issuerUrl() {
        return "http://127.0.0.1:" + issuer.getAddress().getPort() + "/realm";
    }

    private static void serve(String path, String json) {
        issuer.createContext(path, exchange -> {
            exchange.sendResponseHeaders(issuerIsDown ? 503 : 200, 0);
            exchange.getResponseBody().write(json.getBytes(UTF_8));
            exchange.close();
        });
    }
}
