package dev.blockferry.destination.postgres;

import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.destination.Upkeep;
import dev.blockferry.destination.Writer;
import dev.blockferry.rows.BlockRange;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;

/** The words of tests on partitions and indexes. */
abstract class PartitionScenario extends PostgresScenario {
    static final Layout TENS = partitioned(10);

    static Layout partitioned(long blocks) {
        return REPLACE.withDesign(new TableDesign(OptionalLong.of(blocks), List.of()));
    }

    static Layout withIndexOnNote(Layout layout) {
        return layout.withDesign(new TableDesign(layout.design().partitionBlocks(), List.of(List.of("note"))));
    }

    static ConditionFactory patiently() {
        return Awaitility.await()
                .atMost(Duration.ofMinutes(1))
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread();
    }

    /** Such as {@code 0-9 10-19!}, where the second cannot find rows by block. */
    String partitions() {
        return String.join(" ", warehouse.query("""
                SELECT bound[1] || '-' || bound[2]::int8 - 1 || CASE WHEN EXISTS (
                  SELECT FROM pg_index WHERE indrelid = c.oid AND indisvalid AND indkey[0] = 1) THEN '' ELSE '!' END
                FROM pg_inherits JOIN pg_class c ON c.oid = inhrelid,
                  regexp_match(pg_get_expr(relpartbound, 0), '(\\d+)\\D+(\\d+)') bound
                WHERE inhparent = 'eth.events'::regclass ORDER BY bound[1]::int8
                """));
    }

    /** Counts the schema's tables, whether attached or not. */
    int tables() {
        return warehouse.query("SELECT FROM pg_tables WHERE schemaname = 'eth'").size();
    }

    static Ledger withFloor(long position, long floor) {
        Ledger ledger = ledger(position);
        return ledger.withOrigin(ledger.origin().withHistory(floor, floor, floor));
    }

    void expire(long position, long floor) {
        try (Writer writer = table.claim(REPLACE);
                Load load = writer.begin(new Correction.Expire(new BlockRange(0, floor - 1)))) {
            load.finish();
            assertCommitted(load.commit(withFloor(position, floor), List.of()));
        }
    }

    static Upkeep upkeepOf(TargetTable table, Layout layout) {
        return table.upkeep(layout.design(), layout.membership());
    }

    static void keepUp(TargetTable of, Layout layout, Upkeep.Stage stage) {
        try (Upkeep upkeep = upkeepOf(of, layout)) {
            finish(upkeep, of.ledger().orElseThrow(), stage);
        }
    }

    static void finish(Upkeep upkeep, Ledger ledger, Upkeep.Stage stage) {
        patiently().until(() -> {
            upkeep.pursue(ledger, stage);
            return upkeep.await(Duration.ofSeconds(1));
        });
    }

    /** A transaction that has read the table, and lasts until the connection is closed. */
    Connection longReader() throws SQLException {
        Connection reader = warehouse.database.connect();
        try (Statement statement = reader.createStatement()) {
            statement.execute("BEGIN ISOLATION LEVEL REPEATABLE READ; SELECT count(*) FROM eth.events");
        }
        return reader;
    }

    /** Fails if it would have to wait for a lock. */
    long countWithoutWaiting() throws SQLException {
        try (Connection reader = warehouse.database.connect();
                Statement statement = reader.createStatement()) {
            statement.execute("SET lock_timeout = 1");
            var result = statement.executeQuery("SELECT count(*) FROM eth.events");
            result.next();
            return result.getLong(1);
        }
    }

    boolean isWaiting(String statement) {
        return !warehouse
                .query(
                        "SELECT pid FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
                                + " AND query LIKE '%" + statement + "%'")
                .isEmpty();
    }
}
