package dev.blockferry.boot;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.blockferry.testing.Service;
import dev.blockferry.testing.TcpProxy;
import dev.blockferry.testing.TestPostgres;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class StartupTest {
    private static final TestPostgres CONTROL = TestPostgres.newDatabase();

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BLOCKFERRY_DB_URL       | ''                                      | Set BLOCKFERRY_DB_URL
            BLOCKFERRY_DB_URL       | mysql://u:hunter2@127.0.0.1/db          | BLOCKFERRY_DB_URL is not valid
            BLOCKFERRY_DB_URL       | postgresql://u:hunter2@127.0.0.1:1/db   | cannot be reached
            BLOCKFERRY_PORT         | tcp://10.0.0.1:1620                     | BLOCKFERRY_PORT must be a whole number
            BLOCKFERRY_PORT         | 70000                                   | BLOCKFERRY_PORT must be between
            BLOCKFERRY_BIND         | 0.0.0.0                                 | needs authentication
            BLOCKFERRY_SECRET_KEY   | hunter2                                 | at least 16 characters
            BLOCKFERRY_DB_CA_CERTIFICATE | root.crt                           | BLOCKFERRY_DB_CA_CERTIFICATE is not valid
            BLOCKFERRY_DB_CA_BUNDLE | missing.pem                             | BLOCKFERRY_DB_CA_BUNDLE must name a readable file
            BLOCKFERRY_DB_CA_BUNDLE | pom.xml                                 | BLOCKFERRY_DB_CA_BUNDLE is not valid
            BLOCKFERRY_LOG_FORMAT   | xml                                     | one of text, json
            BLOCKFERRY_DB_POOL_SIZE | many                                    | BLOCKFERRY_DB_POOL_SIZE must be a whole number
            BLOCKFERRY_WORKER_LEASE | soon                                    | BLOCKFERRY_WORKER_LEASE must be a duration
            """)
    void aBadSettingIsNamed(String variable, String value, String message) {
        Service.Builder controller =
                controller(CONTROL).set("BLOCKFERRY_SECRET_KEY", "k".repeat(32)).set(variable, value);

        assertThatThrownBy(controller::start)
                .isInstanceOf(StartupException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aConnectionThatIsLostWhileMigratingIsNotBlamedOnTheRole() {
        TestPostgres database = TestPostgres.newDatabase();
        try (TcpProxy network = TcpProxy.to(database)) {
            network.cutBeforeNextCommit();

            assertThatThrownBy(controller(network.inFrontOf(database))::start)
                    .isInstanceOf(StartupException.class)
                    .hasMessageContaining("cannot be reached")
                    .hasMessageNotContaining("role");
        }
    }

    @Test
    void springsOwnAddressSettingsDoNotMoveTheApi() {
        try (Service api = controller(TestPostgres.newDatabase())
                .set("SERVER_ADDRESS", "127.0.0.2")
                .set("SERVER_PORT", "1")
                .start()) {
            assertThat(api.port()).isNotEqualTo(1);
            api.get("/healthz").ok();
        }
    }

    @Test
    void aFailureToStartIsOneLineAndAnExitCode() throws IOException {
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Service process = controller(TestPostgres.newDatabase())
                        .set("BLOCKFERRY_PORT", Integer.toString(taken.getLocalPort()))
                        .spawn()) {
            assertThat(process.awaitExit()).isEqualTo(1);
            assertThat(process.log().lines()).singleElement().asString().contains("is in use", "BLOCKFERRY_PORT");
        }
    }

    @Test
    void aPlatformThatTheJarLacksIsNamed() {
        try (Service process =
                Service.role("solo").folder(folder).jvmFlag("-Dos.arch=ppc64le").spawn()) {
            assertThat(process.awaitExit()).isEqualTo(1);
            assertThat(process.log()).contains("no embedded PostgreSQL for", "ppc64le", "BLOCKFERRY_DB_URL");
        }
    }

    @Test
    void aTimeZoneThatPostgresDoesNotKnowIsNotSent() {
        try (Service api = controller(TestPostgres.newDatabase())
                .jvmFlag("-Duser.timezone=JST")
                .launch()) {
            api.get("/readyz").ok();
        }
    }

    @Test
    void aProcessWithAnotherKeyRefusesToStart() throws IOException {
        TestPostgres control = TestPostgres.newDatabase();
        controller(control).start().close();
        String generated = Files.readString(folder.resolve("home/secret.key"));
        Service.Builder elsewhere = controller(control)
                .set("BLOCKFERRY_HOME", folder.resolve("other").toString());

        assertThatThrownBy(elsewhere::start)
                .hasMessageContaining("is not the key")
                .hasMessageNotContaining(generated.strip());
        try (Service withThatKey =
                elsewhere.set("BLOCKFERRY_SECRET_KEY", generated).start()) {
            withThatKey.get("/readyz").ok();
        }
    }

    @Test
    void aLostKeyCostsOnlyTheStoredDefinitions() {
        TestPostgres control = TestPostgres.newDatabase();
        Map<String, String> provider =
                Map.of("name", "p", "kind", "postgres", "url", "postgresql://u@127.0.0.1:1/db", "data_schema", "eth");
        try (Service before = controller(control).start()) {
            before.post("/providers", provider).ok();
        }
        control.execute("DELETE FROM blockferry.secret_key_check");

        try (Service after =
                controller(control).set("BLOCKFERRY_SECRET_KEY", "n".repeat(32)).start()) {
            after.get("/providers/p").ok();
            after.post("/providers/p/test").assertRefused(409, "DEFINITION_UNREADABLE");
            after.put("/providers/p", provider).ok();
            after.post("/providers/p/test").ok();
        }
    }

    @Test
    void processesThatStartTogetherMigrateOnceShareAKeyAndLogJson() {
        TestPostgres control = TestPostgres.newDatabase();
        Service.Builder worker =
                Service.role("worker").database(control).folder(folder).set("BLOCKFERRY_LOG_FORMAT", "json");
        List<Service> workers =
                IntStream.range(0, 2).mapToObj(_ -> worker.spawn()).toList();
        try {
            workers.forEach(Service::awaitHealthy);

            assertThat(control.query("SELECT count(*) FROM blockferry.flyway_schema_history WHERE version = '1'"))
                    .containsExactly("1");
            assertThat(control.query("SELECT tablename FROM pg_tables WHERE schemaname = 'public'"))
                    .isEmpty();
            Service first = workers.getFirst();
            assertThat(first.get("/metrics").text()).contains("jvm_memory_used_bytes");
            for (String path : List.of("/providers", "/jobs", "/", "/docs", "/openapi.json", "/session")) {
                first.get(path).assertRefused(404, "PATH_NOT_FOUND");
            }
            assertThat(first.terminate()).isEqualTo(143);
            assertThat(first.log().lines().map(JsonMapper.shared()::readTree))
                    .allMatch(line -> line.get("level").asString().equals("INFO"))
                    .anyMatch(line -> line.get("message").asString().contains("worker is listening on " + first.url()));
        } finally {
            workers.forEach(Service::close);
        }
    }

    private Service.Builder controller(TestPostgres control) {
        return Service.role("controller").database(control).folder(folder);
    }
}
