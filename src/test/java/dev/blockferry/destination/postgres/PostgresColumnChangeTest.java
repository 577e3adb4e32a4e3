package dev.blockferry.destination.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.DestinationFixture;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.engine.transition.ColumnChangeContract;
import dev.blockferry.engine.transition.Transition.OnVersionChange;
import dev.blockferry.simulation.FaultyTable;
import java.util.List;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PostgresColumnChangeTest extends ColumnChangeContract {
    @Override
    protected DestinationFixture newFixture() {
        return new PostgresFixture();
    }

    @Override
    protected boolean rewritesColumns() {
        return true;
    }

    @Test
    void aRepairThatFillsANewColumnLocksOnlySoManyPartitionsAtOnce() throws Exception {
        design = new TableDesign(OptionalLong.of(1), List.of());
        addColumn(260, "two");
        // The table keeps its partitions, whatever a later job says.
        design = TableDesign.PLAIN;

        assertThat(repairWithACrash(260, 64 << 20, FaultyTable.Point.COMMIT_LOST))
                .containsExactly(128L, 128L, 4L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE VIEW %2$s AS SELECT x FROM %1$s                           | DROP VIEW %2$s
            CREATE POLICY mine ON %1$s USING (x > 0)                         | DROP POLICY mine ON %1$s
            ALTER TABLE %1$s ADD mine bigint GENERATED ALWAYS AS (x) STORED  | ALTER TABLE %1$s DROP mine
            """)
    void whatKeepsAColumnFromWideningIsNamed(String create, String drop) throws Exception {
        write(0, "range::INT AS x");
        run(OnVersionChange.REFUSE, 9);
        Object[] names = {warehouse.table("events"), warehouse.table("mine")};
        warehouse.execute("CREATE INDEX ON %1$s (x); ALTER TABLE %1$s ALTER x SET DEFAULT 0".formatted(names[0]));
        warehouse.execute(create.formatted(names));
        write(10, "range << 40 AS x");
        assertThat(refusal(OnVersionChange.CONTINUE).message()).contains("\"x\"", "mine", "start the job again");

        warehouse.execute(drop.formatted(names));
        run(OnVersionChange.CONTINUE, 19);
        assertEqual();
    }
}
