package dev.blockferry.engine;

import static dev.blockferry.simulation.MemorySource.each;
import static dev.blockferry.simulation.MemorySource.only;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.simulation.Rig;
import java.time.Duration;
import java.util.OptionalLong;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HeldProgressTest {
    private final Rig rig = new Rig();

    @BeforeEach
    void appendWithALongHeartbeat() {
        rig.policy = ReorgPolicy.APPEND;
        rig.heartbeat = Duration.ofHours(1);
        rig.source.extend(1, only(1L));
    }

    private TableExport caughtUpThenEmptyTo(long block) {
        TableExport export = rig.start();
        rig.settle(export::step);
        rig.source.extend(block, only());
        rig.settle(export::step);
        return export;
    }

    @ParameterizedTest
    @CsvSource({"APPEND,3600,1", "APPEND,0,10", "REPLACE,3600,10", "SOFT_DELETE,3600,10"})
    void onlyAppendWithAHeartbeatHoldsProgress(ReorgPolicy policy, long heartbeat, long position) {
        rig.policy = policy;
        rig.heartbeat = Duration.ofSeconds(heartbeat);
        caughtUpThenEmptyTo(10);
        assertThat(rig.position()).isEqualTo(position);
    }

    @Test
    void rowsAreNeverHeldBackAndCarryTheHeldProgress() {
        TableExport export = caughtUpThenEmptyTo(10);
        rig.source.extend(30, only(20L));
        rig.settle(export::step);
        assertThat(rig.commits).containsExactly(1L, 30L);
    }

    @Test
    void theHeartbeatRecordsItEvenIfNoFurtherBlockArrives() {
        rig.heartbeat = Duration.ofSeconds(60);
        TableExport export = caughtUpThenEmptyTo(10);
        rig.pass(Duration.ofSeconds(59), export);
        assertThat(rig.commits).containsExactly(1L);
        rig.pass(Duration.ofSeconds(1), export);
        assertThat(rig.commits).containsExactly(1L, 10L);
        rig.pass(Duration.ofMinutes(5), export);
        assertThat(rig.commits).hasSize(2);
    }

    @Test
    void everySixtyFourthEmptyMicrobatchIsRecorded() {
        TableExport export = caughtUpThenEmptyTo(2);
        for (long block = 3; block <= 150; block++) {
            rig.source.extend(block, only());
            rig.settle(export::step);
        }
        assertThat(rig.commits).containsExactly(1L, 65L, 129L);
    }

    @Test
    void theEndBlockIsRecordedAtOnce() {
        rig.endBlock = OptionalLong.of(8);
        caughtUpThenEmptyTo(10);
        assertThat(rig.commits).containsExactly(1L, 8L);
    }

    @Test
    void aReorgDropsItSoThatNewRowsInTheHeldRangeArrive() {
        TableExport export = caughtUpThenEmptyTo(10);
        rig.source.reorg(5, 11, each(1, 0, 1));
        rig.settle(export::step);
        assertThat(rig.warehouse.liveRows()).isEqualTo(rig.source.rows(0, 11));
    }
}
