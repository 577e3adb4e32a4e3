package dev.blockferry.testing;

import static org.awaitility.Awaitility.await;

import io.zonky.test.db.postgres.embedded.EmbeddedPostgres;
import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A private PostgreSQL server for tests that stop, kill or fail over a database. It keeps its port and its data across
 * restarts. Commits survive a kill of the server, though not of the machine.
 */
public final class PostgresCluster implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final Path directory;
    private final Map<String, String> settings;
    private final Path installation;
    private final int port;
    private Closeable running;

    private PostgresCluster(Path directory, Map<String, String> settings, Path installation) {
        this.installation = installation;
        this.directory = directory;
        this.settings = settings;
        port = freePort();
        startAgain();
    }

    /** @param directory becomes the data directory; missing or empty */
    public static PostgresCluster start(Path directory) {
        return start(directory, Map.of());
    }

    public static PostgresCluster start(Path directory, Map<String, String> settings) {
        return start(directory, settings, null);
    }

    /** @param installation the folder above the server's {@code bin}, or null for the embedded server */
    public static PostgresCluster start(Path directory, Map<String, String> settings, Path installation) {
        return new PostgresCluster(directory, settings, installation);
    }

    /** The newest server that Debian's packages have installed, which unlike the embedded one has lz4. */
    public static Optional<Path> installed() {
        return IntStream.iterate(30, version -> version >= 13, version -> version - 1)
                .mapToObj(version -> Path.of("/usr/lib/postgresql/" + version))
                .filter(home -> Files.isExecutable(home.resolve("bin/initdb")))
                .findFirst();
    }

    public boolean hasLz4() {
        return database()
                .query("SELECT unnest(enumvals) FROM pg_settings WHERE name = 'default_toast_compression'")
                .contains("lz4");
    }

    public static int freePort() {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public int port() {
        return port;
    }

    public Path directory() {
        return directory;
    }

    /** The database {@code postgres}. */
    public TestPostgres database() {
        return new TestPostgres("127.0.0.1", port, "postgres");
    }

    public TestPostgres newDatabase() {
        String name = "test_" + UUID.randomUUID().toString().replace("-", "");
        database().execute("CREATE DATABASE " + name);
        return new TestPostgres("127.0.0.1", port, name);
    }

    public synchronized void startAgain() {
        if (running != null) {
            return;
        }
        try {
            running = installation == null ? startEmbedded() : startInstalled();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public synchronized void stop() {
        if (running == null) {
            return;
        }
        try {
            running.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        running = null;
        await().atMost(PATIENCE).until(() -> Files.notExists(pidFile()));
    }

    public synchronized void restart() {
        stop();
        startAgain();
    }

    /** Kills every process of the server at once, so that the next start recovers from the log. */
    public synchronized void kill() {
        List<ProcessHandle> processes = Stream.concat(
                        Stream.of(postmaster()), postmaster().descendants())
                .toList();
        processes.forEach(ProcessHandle::destroyForcibly);
        // A killed process that nobody has reaped yet still counts as alive, but has no command.
        await().atMost(PATIENCE)
                .until(() -> processes.stream()
                        .allMatch(process -> process.info().command().isEmpty()));
        try {
            Files.delete(pidFile());
            Files.deleteIfExists(Path.of("/tmp/.s.PGSQL." + port + ".lock"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        stop();
    }

    public ProcessHandle postmaster() {
        try {
            return ProcessHandle.of(Long.parseLong(Files.readAllLines(pidFile()).getFirst()))
                    .orElseThrow();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Makes every new transaction read-only, as managed services do when the disk fills up. */
    public void readOnly(boolean readOnly) {
        set("default_transaction_read_only", readOnly ? "on" : "off");
    }

    /** Changes a setting that needs no restart, and waits until new sessions have it. */
    public void set(String name, String value) {
        database().execute("ALTER SYSTEM SET %s = '%s'".formatted(name, value));
        database().execute("SELECT pg_reload_conf()");
        await().atMost(PATIENCE).until(() -> database().query("SHOW " + name).equals(List.of(value)));
    }

    /** A standby that holds what this server holds now and gets nothing later. This server restarts to be copied. */
    public synchronized PostgresCluster standby(Path copy) {
        stop();
        try (Stream<Path> files = Files.walk(directory)) {
            Files.deleteIfExists(copy);
            for (Path file : files.toList()) {
                Files.copy(file, copy.resolve(directory.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
            Files.createFile(copy.resolve("standby.signal"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        startAgain();
        return new PostgresCluster(copy, settings, installation);
    }

    public void promote() {
        database().execute("SELECT pg_promote(true, 120)");
    }

    @Override
    public void close() {
        stop();
    }

    private Closeable startEmbedded() throws IOException {
        EmbeddedPostgres.Builder builder = EmbeddedPostgres.builder()
                .setDataDirectory(directory)
                .setCleanDataDirectory(false)
                .setPort(port)
                .setPGStartupWait(PATIENCE)
                .setServerConfig("synchronous_commit", "on");
        settings.forEach(builder::setServerConfig);
        return builder.start();
    }

    private Closeable startInstalled() throws IOException {
        if (Files.notExists(directory.resolve("PG_VERSION"))) {
            run("initdb", "-U", TestPostgres.USER, "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync");
        }
        StringBuilder options = new StringBuilder("-h 127.0.0.1 -k '' -F -p " + port);
        settings.forEach((name, value) -> options.append(" -c %s='%s'".formatted(name, value)));
        run("pg_ctl", "start", "-w", "-l", directory.resolve("log").toString(), "-o", options.toString());
        ProcessHandle postmaster = postmaster();
        Runtime.getRuntime().addShutdownHook(new Thread(postmaster::destroy));
        return () -> {
            if (Files.exists(pidFile())) {
                run("pg_ctl", "stop", "-w", "-m", "fast", "-t", Long.toString(PATIENCE.toSeconds()));
            }
        };
    }

    private void run(String program, String... arguments) throws IOException {
        // PostgreSQL refuses to run as root.
        boolean root = System.getProperty("user.name").equals("root");
        List<String> command = new ArrayList<>(root ? List.of("unshare", "-U") : List.of());
        command.addAll(List.of(installation.resolve("bin").resolve(program).toString(), "-D", directory.toString()));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = process.inputReader().readAllAsString();
        if (process.onExit().join().exitValue() != 0) {
            throw new IOException(command + " failed: " + output);
        }
    }

    private Path pidFile() {
        return directory.resolve("postmaster.pid");
    }
}
