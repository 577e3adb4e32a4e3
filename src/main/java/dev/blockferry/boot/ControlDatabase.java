package dev.blockferry.boot;

import com.zaxxer.hikari.HikariDataSource;
import dev.blockferry.destination.postgres.LostConnection;
import dev.blockferry.destination.postgres.PostgresUrl;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import javax.sql.DataSource;
import org.flywaydb.core.api.FlywayException;
import org.postgresql.Driver;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.jdbc.datasource.SimpleDriverDataSource;

/**
 * The pool of connections to the control database, migrated before anyone gets it. Nothing depends on the state of a
 * session, so that a pooler in transaction mode can stand in between: every statement names the schema.
 */
@Configuration(proxyBeanMethods = false)
class ControlDatabase {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration SOCKET_TIMEOUT = Duration.ofSeconds(15);
    private static final Duration MIGRATION_TIMEOUT = Duration.ofMinutes(10);

    @Bean
    DatabaseServer databaseServer(Role role, DatabaseSettings settings, Home home) {
        String url = settings.url();
        if (url != null) {
            return url::strip;
        }
        if (!role.mayEmbedDatabase()) {
            throw new StartupException("Set BLOCKFERRY_DB_URL to the control database that controllers and workers"
                    + " share, as postgresql://user:password@host:port/db. Only solo and demo run one of their own.");
        }
        return EmbeddedDatabase.start(home);
    }

    @Bean
    HikariDataSource dataSource(Role role, DatabaseServer server, DatabaseSettings settings) {
        PostgresUrl url = parse(server.url());
        Properties properties = properties(url, settings);
        properties.setProperty("connectTimeout", seconds(CONNECT_TIMEOUT));
        properties.setProperty("socketTimeout", seconds(SOCKET_TIMEOUT));
        // The server's detail quotes whole rows, which do not belong in a log.
        properties.setProperty("logServerErrorDetail", "false");

        if (settings.password() != null) {
            properties.setProperty("password", settings.password().replaceFirst("[\r\n]+\\z", ""));
        }
        migrate(role, url, properties);

        HikariDataSource pool = new HikariDataSource();
        pool.setPoolName("control");
        pool.setDataSource(connections(url, properties));
        pool.setMaximumPoolSize(settings.poolSize());
        pool.setMinimumIdle(1);
        pool.setIdleTimeout(Duration.ofMinutes(1).toMillis());
        pool.setConnectionTimeout(CONNECT_TIMEOUT.toMillis());
        pool.setValidationTimeout(Duration.ofSeconds(2).toMillis());
        pool.setInitializationFailTimeout(-1);
        pool.setExceptionOverride(new EvictUselessConnections());
        return pool;
    }

    private static PostgresUrl parse(String url) {
        try {
            return PostgresUrl.parse(url);
        } catch (IllegalArgumentException e) {
            throw new StartupException("BLOCKFERRY_DB_URL is not valid: " + e.getMessage(), e);
        }
    }

    private static Properties properties(PostgresUrl url, DatabaseSettings settings) {
        String bundle = settings.caCertificate() == null ? settings.caBundle() : null;
        try {
            return url.properties(bundle == null ? settings.caCertificate() : Files.readString(Path.of(bundle)));
        } catch (IOException e) {
            throw new StartupException(
                    "BLOCKFERRY_DB_CA_BUNDLE must name a readable file of PEM certificates (%s).".formatted(e), e);
        } catch (IllegalArgumentException e) {
            String variable = bundle == null ? "BLOCKFERRY_DB_CA_CERTIFICATE" : "The file in BLOCKFERRY_DB_CA_BUNDLE";
            throw new StartupException(variable + " is not valid: " + e.getMessage(), e);
        }
    }

    private static void migrate(Role role, PostgresUrl url, Properties pooled) {
        Properties properties = new Properties();
        properties.putAll(pooled);
        properties.setProperty("socketTimeout", seconds(MIGRATION_TIMEOUT));
        try {
            connections(url, pooled).getConnection().close();
        } catch (SQLException e) {
            throw unreachable(url, e);
        }
        try {
            Migrations.apply(connections(url, properties), role == Role.RUN);
        } catch (FlywayException | SQLException e) {
            Optional<SQLException> cause = Causes.find(e, SQLException.class);
            if (cause.filter(LostConnection::explains).isPresent()) {
                throw unreachable(url, cause.get());
            }
            String reason = cause.map(Throwable::getMessage).orElseGet(() -> String.valueOf(e.getMessage()));
            throw new StartupException(
                    "The schema %s of the control database %s cannot be set up. Its role must own that schema or be allowed to create it. %s"
                            .formatted(Migrations.SCHEMA, url.redacted(), reason),
                    e);
        }
    }

    private static StartupException unreachable(PostgresUrl url, SQLException cause) {
        return new StartupException(
                "The control database %s cannot be reached. Check BLOCKFERRY_DB_URL and the server. %s"
                        .formatted(url.redacted(), cause.getMessage()),
                cause);
    }

    /** Not through {@code DriverManager}, which would first load Snowflake's large driver. */
    private static DataSource connections(PostgresUrl url, Properties properties) {
        return new SimpleDriverDataSource(new Driver(), url.jdbcUrl(), properties);
    }

    private static String seconds(Duration duration) {
        return Long.toString(duration.toSeconds());
    }
}
