package dev.blockferry.destination.snowflake;

import static dev.blockferry.destination.snowflake.Events.LAYOUT;
import static dev.blockferry.destination.snowflake.Events.TABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blockferry.destination.Destination.Check;
import dev.blockferry.destination.Outcome;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Writer;
import dev.blockferry.destination.snowflake.fake.SnowflakeDouble.Fate;
import dev.blockferry.error.BlockferryException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.time.Duration;
import java.util.Base64;
import java.util.List;
import java.util.OptionalInt;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import javax.crypto.Cipher;
import javax.crypto.EncryptedPrivateKeyInfo;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SignInTest extends OnTheDouble {
    @Test
    void anAccountNamesAHostOfSnowflakesAndNothingElse() {
        assertThat(url("MyOrg-My_Account")).isEqualTo("jdbc:snowflake://myorg-my_account.snowflakecomputing.com/");
        assertThat(url("xy12345.us-east-2.aws"))
                .isEqualTo("jdbc:snowflake://xy12345.us-east-2.aws.snowflakecomputing.com/");
        for (String account : List.of(
                "",
                "a/?ssl=off",
                "a:443",
                "a#",
                "a@b",
                "a&b=c",
                "a b",
                "a.",
                "https://a",
                "a.snowflakecomputing.com")) {
            assertThatIllegalArgumentException()
                    .as(account)
                    .isThrownBy(() -> url(account))
                    .withMessageContaining("account identifier");
        }
        assertThatIllegalArgumentException()
                .isThrownBy(() -> site.account.settings("chain.eth", "amp", 2))
                .withMessageContaining("data_schema");
    }

    @Test
    void theDriverProbesNothingAndReportsNothing() {
        try (Writer writer = site.table(TABLE).claim(LAYOUT)) {
            Events.load(writer, 1, 2).rowsRetiredOrThrow();
        }

        JsonNode environment = snowflake.lastLogin().path("CLIENT_ENVIRONMENT");
        assertThat(environment.path("disablePlatformDetection").asString()).isEqualTo("true");
        assertThat(environment.path("PLATFORM").toString()).isEqualTo("[\"disabled\"]");
        assertThat(snowflake.paths())
                .containsOnly("/session/v1/login-request", "/queries/v1/query-request", "/session");
        assertThat(snowflake.statements())
                .allMatch(request -> request.queryTag().startsWith("blockferry "));
    }

    @Test
    void aKeyWorksInTheFormsThatPeopleStoreItIn() throws GeneralSecurityException {
        KeyPair pair = newKeyPair();
        snowflake.acceptKey(pair.getPublic());
        String pem = pem("PRIVATE KEY", pair.getPrivate().getEncoded());

        for (String key : List.of(
                pem,
                "\uFEFF" + pem.replace("\n", "\r\n"),
                pem.replace("\n", "\\n"),
                pem.replace("\n", " "),
                pem.replace("\n", ""),
                pem.indent(4),
                Base64.getEncoder().encodeToString(pair.getPrivate().getEncoded()))) {
            assertThat(connection(key, null).passed()).as(key).isTrue();
        }
        assertThat(connection("not a key", null).detail())
                .contains("Cannot sign in")
                .doesNotContain("not a key");
    }

    @Test
    void anEncryptedKeyNeedsItsPassphrase() throws Exception {
        KeyPair pair = newKeyPair();
        snowflake.acceptKey(pair.getPublic());
        String algorithm = "PBEWithHmacSHA256AndAES_256";
        Cipher cipher = Cipher.getInstance(algorithm);
        cipher.init(
                Cipher.ENCRYPT_MODE,
                SecretKeyFactory.getInstance(algorithm).generateSecret(new PBEKeySpec("sesame".toCharArray())));
        AlgorithmParameters parameters = AlgorithmParameters.getInstance("PBES2");
        parameters.init(cipher.getParameters().getEncoded());
        String key = pem(
                "ENCRYPTED PRIVATE KEY",
                new EncryptedPrivateKeyInfo(
                                parameters, cipher.doFinal(pair.getPrivate().getEncoded()))
                        .getEncoded());

        assertThat(connection(key, "sesame").passed()).isTrue();
        assertThat(connection(key, "barley"))
                .matches(check -> !check.passed() && !check.detail().contains("barley"));
    }

    @Test
    void anExpiredSessionAndARotatedKeyLoseNothing() throws GeneralSecurityException {
        AtomicReference<String> key = new AtomicReference<>();
        rotate(key);
        try (Site keyed = new Site(site.account.signingInWith(new SnowflakeCredential.KeyPair(key::get, () -> null)))) {
            TargetTable table = keyed.table(TABLE);
            try (Writer writer = table.claim(LAYOUT)) {
                Events.load(writer, 1, 2).rowsRetiredOrThrow();
                snowflake.expireSessionTokens();
                assertThat(Events.load(writer, 3, 4)).isInstanceOf(Outcome.Committed.class);

                snowflake.expireSessions();
                rotate(key);
                assertThatThrownBy(() -> Events.load(writer, 5, 6).rowsRetiredOrThrow())
                        .isInstanceOfSatisfying(
                                BlockferryException.class,
                                e -> assertThat(e.code().isRetryable()).isTrue());
            }
            try (Writer writer = table.claim(LAYOUT)) {
                assertThat(writer.ledger()).contains(Events.ledger(4, "a"));
                Events.load(writer, 5, 6).rowsRetiredOrThrow();
            }

            assertThat(Events.stored(keyed, TABLE)).isEqualTo(Events.rows(1, 6, "a"));
            assertThat(keyed.query("SELECT BLOCK_NUMBER FROM $state.AMP_EXPORT_STATE"))
                    .containsExactly("6");
        }
    }

    @Test
    void manyTablesShareAFewSessions() {
        SnowflakeDestination destination = site.destination(
                site.account.settings(site.dataSchema, site.stateSchema, 3), SnowflakeDestination.FILE_BYTES);

        try (var threads = Executors.newCachedThreadPool()) {
            IntStream.range(0, 6)
                    .mapToObj(index -> CompletableFuture.runAsync(
                            () -> {
                                try (Writer writer = destination
                                        .table(Site.target("t" + index))
                                        .claim(LAYOUT)) {
                                    Events.load(writer, 1, 2).rowsRetiredOrThrow();
                                    Events.load(writer, 3, 4).rowsRetiredOrThrow();
                                }
                            },
                            threads))
                    .toList()
                    .forEach(CompletableFuture::join);
        }
        destination.close();

        assertThat(snowflake.mostSessions()).isLessThanOrEqualTo(3);
        assertThat(snowflake.openSessions()).isZero();
        assertThat(site.query("SELECT SUM(BLOCK_NUMBER) FROM $state.AMP_EXPORT_STATE"))
                .containsExactly("24");
    }

    @Test
    void aRefusedTokenIsReportedWithoutTheToken() {
        snowflake.acceptToken("another");
        try (Site refused = new Site(site.account.signingInWith(new SnowflakeCredential.AccessToken(() -> "s3cret")))) {
            assertThat(refused.destination().test()).singleElement().satisfies(check -> {
                assertThat(check.passed()).isFalse();
                assertThat(check.detail()).contains("Cannot sign in", "loader").doesNotContain("s3cret");
            });
        }
    }

    private Check connection(String key, String passphrase) {
        try (Site keyed =
                new Site(site.account.signingInWith(new SnowflakeCredential.KeyPair(() -> key, () -> passphrase)))) {
            // Ends the test after its sign-in.
            snowflake.decideFates(request -> request.sql().startsWith("USE") ? Fate.FORBIDDEN : Fate.RUNS);
            return keyed.destination().test().getFirst();
        }
    }

    private void rotate(AtomicReference<String> key) throws GeneralSecurityException {
        KeyPair pair = newKeyPair();
        snowflake.acceptKey(pair.getPublic());
        key.set(pem("PRIVATE KEY", pair.getPrivate().getEncoded()));
    }

    private String url(String account) {
        SnowflakeSettings settings = new SnowflakeSettings(
                account, "loader", null, "w", "d", "eth", "amp", site.account.credential(), 2, Duration.ZERO);
        return new Connector(settings, OptionalInt.empty()).url();
    }

    private static KeyPair newKeyPair() throws GeneralSecurityException {
        KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
        generator.initialize(2048);
        return generator.generateKeyPair();
    }

    private static String pem(String label, byte[] der) {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(der);
        return "-----BEGIN " + label + "-----\n" + body + "\n-----END " + label + "-----\n";
    }
}
