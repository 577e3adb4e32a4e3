package dev.blockferry.engine;

import static dev.blockferry.simulation.MemorySource.each;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.simulation.PostgresWarehouse;
import dev.blockferry.simulation.Rig;
import dev.blockferry.simulation.Row;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A table whose old rows cannot go keeps following, and says why it grows. */
class HeldUpRetentionTest {
    private final PostgresWarehouse warehouse = new PostgresWarehouse();
    private final Rig rig = new Rig(warehouse);

    @BeforeEach
    void export() {
        rig.source.withTimes().extend(99, each(1, 0, 0));
        rig.now = Row.timeOf(100);
        rig.run();
    }

    @AfterEach
    void close() {
        warehouse.close();
    }

    private void execute(String sql) {
        warehouse.database().execute(sql.replace("$", warehouse.name()));
    }

    private String obstacle(TableExport export) {
        rig.settle(export::step);
        assertThat(export.status().state()).isEqualTo(TableState.FOLLOWING);
        return export.status().obstacle().orElseThrow().message();
    }

    @Test
    void aForeignKeyIsShownUntilItLetsGo() {
        execute("""
                CREATE UNIQUE INDEX ON $ (_block_num);
                CREATE TABLE $_notes AS SELECT 5::int8 AS block;
                ALTER TABLE $_notes ADD FOREIGN KEY (block) REFERENCES $ (_block_num)""");
        rig.retention = new Retention(OptionalLong.of(10), Optional.empty());
        try (TableExport export = rig.start()) {
            assertThat(obstacle(export)).contains("not removed yet", "events_notes");
            execute("DELETE FROM $_notes");
            rig.pass(Duration.ofSeconds(31), export);
            assertThat(export.status().obstacle()).isEmpty();
        }
        assertThat(warehouse.liveRows()).hasSize(10);
    }

    @ParameterizedTest
    @CsvSource({"NULL, is null", "to_timestamp(1767225600000), no time in seconds"})
    void soIsANewestBlockWithoutATime(String time, String reason) {
        execute("UPDATE $ SET timestamp = " + time);
        rig.retention = new Retention(OptionalLong.empty(), Optional.of(Duration.ofDays(1)));
        try (TableExport export = rig.start()) {
            assertThat(obstacle(export)).contains("block, 99,", reason);
        }
        assertThat(warehouse.liveRows()).hasSize(100);
    }
}
