package dev.blockferry.destination.postgres;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import java.io.IOException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.UnknownHostException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.copy.CopyIn;
import org.postgresql.copy.CopyManager;
import org.postgresql.core.BaseConnection;
import org.postgresql.core.TransactionState;

/** One connection. Transactions begin and end in the SQL text, so that neither costs a round trip of its own. */
final class PostgresSession {
    private static final int PATIENT_MILLIS = (int) TimeUnit.HOURS.toMillis(24);

    private final BaseConnection connection;
    private final Socket socket;
    private final int silenceMillis;
    private volatile boolean sending;
    private volatile long since = System.nanoTime();

    @FunctionalInterface
    interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    @FunctionalInterface
    interface Work<T> {
        T run(PostgresSession session) throws SQLException;
    }

    private PostgresSession(BaseConnection connection, Socket socket) throws SQLException {
        this.connection = connection;
        this.socket = socket;
        silenceMillis = connection.getNetworkTimeout();
    }

    static PostgresSession connect(PostgresSettings settings) {
        PostgresUrl url;
        Properties properties;
        try {
            url = PostgresUrl.parse(settings.url().get());
            properties = url.properties(settings.caCertificate().get());
        } catch (IllegalArgumentException e) {
            // It can pass, because a rotated secret may have changed it.
            throw new BlockferryException(
                    DestinationError.DESTINATION_UNREACHABLE, "The provider is not usable. " + e.getMessage(), e);
        }
        String password = settings.password().get();
        if (password != null) {
            properties.setProperty("password", password);
        }
        properties.setProperty("socketFactory", TrackedSockets.class.getName());
        AtomicReference<Socket> socket = new AtomicReference<>();
        try {
            var connection = ScopedValue.where(TrackedSockets.OPENED, socket)
                    .call(() -> new Driver().connect(url.jdbcUrl(), properties));
            return new PostgresSession(
                    Objects.requireNonNull(connection).unwrap(BaseConnection.class),
                    Objects.requireNonNull(socket.get()));
        } catch (SQLException e) {
            String cause = e.getCause() instanceof UnknownHostException
                    ? "the host name is not known"
                    : PostgresErrors.reason(e);
            throw new BlockferryException(
                    DestinationError.DESTINATION_UNREACHABLE,
                    "Cannot connect to %s: %s. Check the provider's URL and password, and that the server is up."
                            .formatted(url.redacted(), cause),
                    e);
        }
    }

    /** Returns how many rows the last statement without a result changed. */
    long execute(Script script) throws SQLException {
        if (script.isEmpty()) {
            return 0;
        }
        try (PreparedStatement statement = prepare(script)) {
            long changed = 0;
            for (boolean rows = statement.execute();
                    rows || statement.getLargeUpdateCount() >= 0;
                    rows = statement.getMoreResults()) {
                changed = rows ? changed : statement.getLargeUpdateCount();
            }
            return changed;
        }
    }

    /** For SQL from the catalog, in which a question mark is an operator. */
    void executeVerbatim(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        }
    }

    void executeVerbatimPatiently(String sql) throws SQLException {
        patiently(_ -> {
            executeVerbatim(sql);
            return 0L;
        });
    }

    int serverVersion() throws SQLException {
        return connection.getMetaData().getDatabaseMajorVersion();
    }

    /** False behind a pooler, which makes up the process id that it tells its clients. */
    boolean isDirect() throws SQLException {
        return ask("SELECT pg_backend_pid() = ?", connection.getBackendPID());
    }

    /** Asks the server, over another connection, to end the running statement. */
    void cancel() {
        try {
            connection.getQueryExecutor().sendQueryCancel();
        } catch (SQLException _) {
            // The statement then runs to its end.
        }
    }

    /** Runs a query from the catalog, and returns the type of each of its columns. */
    List<String> columnTypes(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            ResultSetMetaData columns = statement.executeQuery(sql).getMetaData();
            List<String> types = new ArrayList<>();
            for (int column = 1; column <= columns.getColumnCount(); column++) {
                types.add("%s(%d,%d)"
                        .formatted(
                                columns.getColumnTypeName(column),
                                columns.getPrecision(column),
                                columns.getScale(column)));
            }
            return types;
        }
    }

    /** For statements whose time grows with the table. */
    long executePatiently(Script script) throws SQLException {
        return patiently(_ -> execute(script));
    }

    <T> T patiently(Work<T> work) throws SQLException {
        connection.setNetworkTimeout(Runnable::run, PATIENT_MILLIS);
        T result = work.run(this);
        connection.setNetworkTimeout(Runnable::run, silenceMillis);
        return result;
    }

    <T> List<T> list(RowReader<T> reader, String sql, @Nullable Object... parameters) throws SQLException {
        try (PreparedStatement statement = prepare(Script.of(sql, parameters));
                ResultSet result = statement.executeQuery()) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.read(result));
            }
            return rows;
        }
    }

    <T> Optional<T> first(RowReader<T> reader, String sql, @Nullable Object... parameters) throws SQLException {
        return list(reader, sql, parameters).stream().findFirst();
    }

    List<String> strings(String sql, @Nullable Object... parameters) throws SQLException {
        return list(row -> row.getString(1), sql, parameters);
    }

    boolean ask(String sql, @Nullable Object... parameters) throws SQLException {
        return first(row -> row.getBoolean(1), sql, parameters).orElse(false);
    }

    CopyManager copy() throws SQLException {
        return connection.getCopyAPI();
    }

    /** Sends and empties the buffer, watched by {@link #isStuck}. */
    void send(CopyIn copy, CopyBuffer buffer, boolean last) throws SQLException {
        since = System.nanoTime();
        sending = true;
        try {
            // In pieces, so that a large row on a slow link shows progress.
            for (int sent = 0; sent < buffer.size(); ) {
                int length = Math.min(buffer.size() - sent, 1 << 20);
                copy.writeToCopy(buffer.array(), sent, length);
                sent += length;
                since = System.nanoTime();
            }
            if (last) {
                copy.flushCopy();
            }
        } catch (SQLException e) {
            throw isStuck() ? new SQLException("stuck", "08006", new SocketTimeoutException()) : e;
        } finally {
            sending = false;
        }
        buffer.clear();
    }

    boolean isStuck() {
        return sending && millisSinceUse() > silenceMillis;
    }

    boolean isReusable() {
        return !socket.isClosed() && connection.getTransactionState() == TransactionState.IDLE;
    }

    void markUsed() {
        since = System.nanoTime();
    }

    long millisSinceUse() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - since);
    }

    /** Says goodbye first, which keeps the server's log clean. */
    void close() {
        try {
            connection.close();
        } catch (SQLException _) {
            abort();
        }
    }

    /** Never blocks, from any thread. The server rolls back what was open. */
    void abort() {
        try {
            socket.close();
        } catch (IOException _) {
            // It is of no more use either way.
        }
    }

    private PreparedStatement prepare(Script script) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(script.sql());
        int position = 1;
        for (Object parameter : script.parameters()) {
            statement.setObject(position++, parameter);
        }
        return statement;
    }
}
