package dev.blockferry.destination.snowflake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import java.lang.invoke.MethodHandles;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import net.snowflake.client.api.driver.SnowflakeDriver;
import net.snowflake.client.internal.core.minicore.Minicore;
import org.jspecify.annotations.Nullable;

/** Signs in. Every driver option is fixed here; none comes from a provider. */
final class Connector {
    /** Points a whole process at a stand-in for Snowflake on loopback. */
    static final String TEST_PORT_VARIABLE = "BLOCKFERRY_TEST_SNOWFLAKE_PORT";

    private static final String PEM_BEGIN = "-----BEGIN";
    private static final Pattern ON_ONE_LINE = Pattern.compile("(?<=KEY-----)[A-Za-z0-9+/= ]+(?=-----END)");

    private final SnowflakeSettings settings;
    private final OptionalInt loopbackPort;

    Connector(SnowflakeSettings settings, OptionalInt loopbackPort) {
        this.settings = settings;
        this.loopbackPort = loopbackPort;
    }

    static OptionalInt loopbackPortOfProcess() {
        String port = System.getenv(TEST_PORT_VARIABLE);
        return port == null ? OptionalInt.empty() : OptionalInt.of(Integer.parseInt(port));
    }

    /** Auto-commit is fixed at sign-in, because changing it later commits the open transaction. */
    Connection open(String queryTag, boolean autoCommit) {
        disableMinicore();
        Properties properties = properties(queryTag, autoCommit);
        try {
            return SnowflakeDriver.INSTANCE.connect(url(), properties);
        } catch (SQLException | RuntimeException e) {
            throw new BlockferryException(
                    DestinationError.DESTINATION_UNREACHABLE,
                    "Cannot sign in to Snowflake account %s as %s: %s Check the account, the user, the role and the key"
                                    .formatted(settings.account(), settings.user(), SnowflakeErrors.sentence(e))
                            + " or token.",
                    e);
        }
    }

    String url() {
        if (loopbackPort.isPresent()) {
            return "jdbc:snowflake://127.0.0.1:" + loopbackPort.getAsInt() + "/";
        }
        String account = settings.account().toLowerCase(Locale.ROOT);
        return "jdbc:snowflake://" + account + ".snowflakecomputing." + (account.contains(".cn-") ? "cn/" : "com/");
    }

    Properties properties(String queryTag, boolean autoCommit) {
        Properties properties = new Properties();
        properties.putAll(Map.of(
                "user", settings.user(),
                "warehouse", Sql.quote(settings.warehouse()),
                "application", "Blockferry",
                "loginTimeout", "60",
                // By default an upload to blocked storage is tried 25 times, for minutes. The engine retries anyway.
                "putGetMaxRetries", "3",
                "disablePlatformDetection", "true",
                "CLIENT_TELEMETRY_ENABLED", "false",
                "CLIENT_OUT_OF_BAND_TELEMETRY_ENABLED", "false",
                "JDBC_QUERY_RESULT_FORMAT", "JSON"));
        // Whatever the account or the user has set, statements mean what they were written to mean.
        properties.putAll(Map.of(
                "AUTOCOMMIT", String.valueOf(autoCommit),
                "TRANSACTION_ABORT_ON_ERROR", "true",
                "ABORT_DETACHED_QUERY", "true",
                "LOCK_TIMEOUT",
                        String.valueOf(Math.max(1, settings.takeoverWait().toSeconds())),
                "TIMEZONE", "UTC",
                "QUOTED_IDENTIFIERS_IGNORE_CASE", "false",
                "ROWS_PER_RESULTSET", "0",
                "QUERY_TAG", queryTag));
        String role = settings.role();
        if (role != null) {
            properties.put("role", Sql.quote(role));
        }
        if (loopbackPort.isPresent()) {
            properties.putAll(Map.of(
                    "ssl", "off", "account", settings.account(), "disableOCSPChecks", "true", "maxHttpRetries", "1"));
        }
        switch (settings.credential()) {
            case SnowflakeCredential.AccessToken credential -> {
                properties.put("authenticator", "programmatic_access_token");
                properties.put("token", credential.token().get().strip());
            }
            case SnowflakeCredential.KeyPair credential -> {
                String passphrase = credential.passphrase().get();
                String pem = pem(credential.privateKey().get(), passphrase);
                properties.put("authenticator", "snowflake_jwt");
                properties.put("private_key_base64", Base64.getEncoder().encodeToString(pem.getBytes(UTF_8)));
                if (passphrase != null && !passphrase.isEmpty()) {
                    properties.put("private_key_pwd", passphrase);
                }
            }
        }
        return properties;
    }

    /** Variables, JSON and password fields often leave a key with escaped line ends, without any, or without markers. */
    private static String pem(String key, @Nullable String passphrase) {
        String text = key.replace("\\n", "\n").replace("\r", "").strip();
        int begin = text.indexOf(PEM_BEGIN);
        if (begin >= 0) {
            String unindented = text.substring(begin).replaceAll("(?m)^[ \t]+", "");
            return ON_ONE_LINE
                            .matcher(unindented)
                            .replaceFirst(body -> "\n" + body.group().replace(" ", "") + "\n") + "\n";
        }
        String label = passphrase == null || passphrase.isEmpty() ? "PRIVATE KEY" : "ENCRYPTED PRIVATE KEY";
        return "%s %s-----\n%s\n-----END %s-----\n".formatted(PEM_BEGIN, label, text, label);
    }

    /**
     * Keeps the driver from unpacking and loading a native library that serves only its telemetry. Its one switch is an
     * environment variable, which a running process cannot set, so this leaves the state that the variable would.
     */
    static void disableMinicore() {
        try {
            setMinicoreField("DISABLED_VIA_ENV_VAR", boolean.class, true);
            setMinicoreField("INITIALIZATION_FUTURE", CompletableFuture.class, CompletableFuture.completedFuture(null));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("this version of the Snowflake driver starts minicore differently", e);
        }
    }

    /** Reflection would resolve the type of every field, and one of them needs JNA, which the jar does not have. */
    private static void setMinicoreField(String name, Class<?> type, Object value) throws ReflectiveOperationException {
        MethodHandles.privateLookupIn(Minicore.class, MethodHandles.lookup())
                .findStaticVarHandle(Minicore.class, name, type)
                .set(value);
    }
}
