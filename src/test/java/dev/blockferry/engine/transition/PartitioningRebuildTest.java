package dev.blockferry.engine.transition;

import static dev.blockferry.simulation.MemorySource.each;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.TableDesign;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.verify.Operation;
import dev.blockferry.engine.verify.Scope;
import dev.blockferry.simulation.PostgresWarehouse;
import dev.blockferry.simulation.Rig;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A rebuild into partitions keeps the version, so its job's operations can change the old table meanwhile. */
class PartitioningRebuildTest {
    private final PostgresWarehouse warehouse = new PostgresWarehouse();
    private final Rig rig = new Rig(warehouse);
    private ManagedExport rebuild;

    @BeforeEach
    void beginRebuild() {
        rig.microbatchRows = 10;
        rig.source.extend(99, each(1, 0, 0));
        rig.startBlock = OptionalLong.of(20);
        rig.run();
        rig.startBlock = OptionalLong.empty();
        rig.design = new TableDesign(OptionalLong.of(10), List.of());
        rebuild = rig.start(new Transition(Transition.OnVersionChange.REBUILD, OptionalLong.empty(), false));
        for (int steps = 0; steps < 3; steps++) {
            rebuild.step();
        }
        assertThat(rebuild.rebuild()).isPresent();
    }

    @AfterEach
    void close() {
        rebuild.close();
        warehouse.close();
    }

    @Test
    void aFloorThatIsRaisedMeanwhileHolds() {
        warehouse.stored().stream().filter(row -> row.row().block() < 50).forEach(warehouse::delete);
        operateAndSwitch(Operation.raiseFloor(rig.engine(), rig.context(), OptionalLong.empty()));
        assertThat(warehouse.liveRows()).isEqualTo(rig.source.rows(50, 99));
    }

    @Test
    void rowsThatARepairLoadsBelowTheFloorMeanwhileStay() {
        Scope apart = new Scope(OptionalLong.of(5), OptionalLong.of(9), OptionalLong.empty());
        operateAndSwitch(Operation.repair(rig.engine(), rig.context(), apart, Optional.empty()));
        assertThat(warehouse.liveRows()).isEqualTo(rig.source.rows(5, 99));
    }

    private void operateAndSwitch(Operation operation) {
        rebuild.release();
        assertThat(rig.settle(operation::step)).isInstanceOf(Step.Completed.class);
        assertThat(rig.settle(rebuild::step)).isInstanceOf(Step.Wait.class);
        assertThat(rig.table.partitionAt(0)).isPresent();
    }
}
