package dev.blockferry.simulation;

import dev.blockferry.destination.Destination;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.postgres.PostgresDestination;
import dev.blockferry.postgres.PostgresSettings;
import dev.blockferry.testing.TestPostgres;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** A table in a data schema of its own, on real PostgreSQL. */
public final class PostgresWarehouse implements Warehouse, AutoCloseable {
    public static final Target TARGET = new Target("events", "acme/chain", "events");

    private static final TestPostgres DATABASE = TestPostgres.newDatabase();
    private static final AtomicInteger SCHEMAS = new AtomicInteger();

    private final String schema = "data_" + SCHEMAS.incrementAndGet();
    private final Destination destination = new PostgresDestination(PostgresSettings.of(DATABASE.url(), schema, "amp"));
    private final Connection connection;

    public PostgresWarehouse() {
        try {
            connection = DATABASE.connect();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public TestPostgres database() {
        return DATABASE;
    }

    public Destination destination() {
        return destination;
    }

    public String schema() {
        return schema;
    }

    public String name() {
        return schema + ".events";
    }

    @Override
    public TargetTable table() {
        return destination.table(TARGET);
    }

    @Override
    public List<Stored> stored() {
        String sql = "SELECT _block_num, value, to_jsonb(t) ->> '_deleted_at' IS NOT NULL, ctid || '/' || xmin FROM "
                + name() + " t ORDER BY ctid";
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<Stored> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(new Stored(
                        new Row(result.getLong(1), result.getLong(2)), result.getBoolean(3), result.getString(4)));
            }
            return rows;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void insert(Row row) {
        execute("INSERT INTO %s (_block_num, value) VALUES (%d, %d)".formatted(name(), row.block(), row.value()));
    }

    @Override
    public void delete(Stored row) {
        execute("DELETE FROM %s WHERE ctid || '/' || xmin = '%s'".formatted(name(), row.identity()));
    }

    private void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        try (destination) {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
