package dev.blockferry.destination.snowflake;

import dev.blockferry.destination.Destination;
import dev.blockferry.destination.protocol.Change;
import dev.blockferry.simulation.FilesHistory;
import dev.blockferry.simulation.OperationsHistory;
import dev.blockferry.simulation.RetentionHistory;
import dev.blockferry.simulation.Row;
import dev.blockferry.simulation.Warehouse;
import dev.blockferry.simulation.Warehouse.Stored;
import dev.blockferry.source.node.NodeHistory;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The simulations of the operations and of changing files, on the double. {@code -Dsimulation.snowflake=N} runs N histories. */
class SnowflakeSimulationTest extends OnTheDouble {
    private static final List<String> STATE = List.of(
            "$data._BLOCKFERRY_DIGESTS_EVENTS",
            "$data._BLOCKFERRY_FENCE_EVENTS",
            "$state.AMP_EXPORT_STATE",
            "$state.BLOCKFERRY_REORGS");

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("simulation.snowflake", 3));
    }

    @ParameterizedTest(name = "seed {0}")
    @MethodSource("seeds")
    void noOperationCostsRows(long seed) {
        new OperationsHistory(seed, new OnSnowflake()).run(30);
    }

    @Test
    void retentionLogsEveryRemovalAndKeepsItsWindow() {
        new RetentionHistory(1, new OnSnowflake()).run(60);
    }

    @Test
    void filesThatAreMergedPrunedOrLateCostAndDoubleNoRow(@TempDir Path temp) {
        FilesHistory.run(1, new OnSnowflake(), temp);
    }

    @Test
    void anEventTableOfAMisbehavingNodeEndsEqualToItsChain() {
        new NodeHistory(10, List.of(new OnSnowflake())).run(20);
    }

    private final class OnSnowflake implements Warehouse {
        private final Destination destination = site.destination();
        private int backups;

        @Override
        public Destination destination() {
            return destination;
        }

        @Override
        public List<Stored> stored() {
            List<String> columns = Catalog.ifPresent(
                            () -> site.query("SHOW COLUMNS IN TABLE $data.EVENTS", row -> row.getString("column_name")))
                    .orElse(List.of());
            String sql = "SELECT _BLOCK_NUM, %s, %s FROM $data.EVENTS"
                    .formatted(
                            columns.contains("VALUE") ? "VALUE" : "NULL",
                            columns.contains(SnowflakeShape.DELETED_AT) ? "IFF(_DELETED_AT IS NULL, 0, 1)" : "0");
            return columns.isEmpty()
                    ? List.of()
                    : site.query(
                            sql,
                            row -> new Stored(
                                    new Row(row.getLong(1), row.getString(2) == null ? Row.NULL : row.getLong(2)),
                                    row.getLong(3) == 1,
                                    ""));
        }

        @Override
        public List<Change> changes() {
            return site.query(
                    "SELECT KIND, FIRST_BLOCK, LAST_BLOCK FROM $state.BLOCKFERRY_CHANGES WHERE TARGET_TABLE = 'EVENTS' ORDER BY ID",
                    row -> new Change(
                            Change.Kind.valueOf(row.getString(1).toUpperCase(Locale.ROOT)),
                            row.getLong(2),
                            row.getString(3) == null ? null : row.getLong(3)));
        }

        @Override
        public void insert(Row row) {
            site.execute(
                    row.value() == Row.NULL
                            ? "INSERT INTO $data.EVENTS (_BLOCK_NUM) VALUES (%d)".formatted(row.block())
                            : "INSERT INTO $data.EVENTS (_BLOCK_NUM, VALUE) VALUES (%d, %d)"
                                    .formatted(row.block(), row.value()));
        }

        /** With its copies, which Snowflake cannot tell from it. */
        @Override
        public void delete(Stored stored) {
            Row row = stored.row();
            site.execute("DELETE FROM $data.EVENTS WHERE _BLOCK_NUM = " + row.block()
                    + (row.value() == Row.NULL ? "" : " AND VALUE = " + row.value()));
        }

        @Override
        public void truncate() {
            site.execute("DELETE FROM $data.EVENTS");
        }

        @Override
        public void loseDigests() {
            site.execute("DELETE FROM " + STATE.getFirst());
        }

        @Override
        public void loseState() {
            site.execute("DELETE FROM $state.AMP_EXPORT_STATE WHERE TARGET_TABLE = 'EVENTS'");
        }

        @Override
        public Runnable backUpState() {
            String suffix = "_BACKUP_" + ++backups;
            STATE.forEach(
                    table -> site.execute("CREATE OR REPLACE TABLE %s CLONE %s".formatted(table + suffix, table)));
            return () -> STATE.forEach(
                    table -> site.execute("CREATE OR REPLACE TABLE %s CLONE %s".formatted(table, table + suffix)));
        }

        @Override
        public void close() {}
    }
}
