package dev.blockferry.testing;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** A new database on the one server that a test run shares: a container where Docker runs, else an embedded one. */
public record TestPostgres(String host, int port, String database) {
    public static final String USER = "postgres";
    public static final String PASSWORD = "test-password";

    // A zone with a half-hour offset exposes code that depends on the server's.
    private static final String TIME_ZONE = "Asia/Kolkata";

    private static final class Shared {
        static final TestPostgres SERVER = dockerRuns() ? container() : embedded();
    }

    public static TestPostgres newDatabase() {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        Shared.SERVER.execute("CREATE DATABASE " + name);
        return new TestPostgres(Shared.SERVER.host, Shared.SERVER.port, name);
    }

    /** In the form that providers and {@code BLOCKFERRY_DB_URL} take. */
    public String url() {
        return "postgresql://%s:%s@%s:%d/%s".formatted(USER, PASSWORD, host, port, database);
    }

    public Connection connect() throws SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://%s:%d/%s".formatted(host, port, database), USER, PASSWORD);
    }

    public void execute(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    /** Each row as its columns' text joined with {@code |}. */
    public List<String> query(String sql) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                var result = statement.executeQuery(sql)) {
            List<String> rows = new ArrayList<>();
            while (result.next()) {
                List<String> cells = new ArrayList<>();
                for (int column = 1; column <= result.getMetaData().getColumnCount(); column++) {
                    cells.add(result.getString(column));
                }
                rows.add(String.join("|", cells));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    private static boolean dockerRuns() {
        boolean configured = System.getenv("DOCKER_HOST") != null
                || Files.exists(Path.of("/var/run/docker.sock"))
                || Files.exists(Path.of(System.getProperty("user.home"), ".docker/run/docker.sock"));
        return configured && DockerClientFactory.instance().isDockerAvailable();
    }

    private static TestPostgres container() {
        PostgreSQLContainer container = new PostgreSQLContainer("postgres:18")
                .withUsername(USER)
                .withPassword(PASSWORD)
                .withCommand("postgres", "-cfsync=off", "-cmax_connections=300", "-ctimezone=" + TIME_ZONE);
        container.start();
        return new TestPostgres(container.getHost(), container.getFirstMappedPort(), container.getDatabaseName());
    }

    private static TestPostgres embedded() {
        try {
            EmbeddedPostgres server = EmbeddedPostgres.builder()
                    .setServerConfig("timezone", TIME_ZONE)
                    .setPGStartupWait(Duration.ofMinutes(2))
                    .start();
            return new TestPostgres("127.0.0.1", server.getPort(), "postgres");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
