package dev.blockferry.control.worker;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Progress;
import dev.blockferry.control.lease.Lease;
import dev.blockferry.control.worker.Work.Observation;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Losses;
import dev.blockferry.engine.TableState;
import dev.blockferry.error.Fault;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class TrackerTest {
    private static final Lease LEASE = new Lease(1, new UUID(0, 1), 1, "worker", 1);

    private static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    private Instant now = START;
    private final Tracker tracker = new Tracker(() -> now, LEASE, Progress.NONE);

    @Test
    void theLagDatesFromTheOldestBlockThatStillWaits() {
        see(0, 10, 20);
        assertThat(see(5, 10, 30).position().behindSince()).isEqualTo(START);

        Progress.Position later = see(9, 25, 30).position();
        assertThat(later.blocksBehind()).isEqualTo(5);
        assertThat(later.behindSince()).isEqualTo(START.plusSeconds(5));
        assertThat(later.sourceAdvancedAt()).isEqualTo(START.plusSeconds(5));
        assertThat(later.progressedAt()).isEqualTo(START.plusSeconds(9));
        assertThat(see(10, 30, 30).position().behindSince()).isNull();
    }

    @Test
    void anIdleTablesRateFallsToZeroAndThenItsProgressStopsChanging() {
        see(0, 0, 100);
        Progress.Output busy = see(4, 100, 100).output();
        assertThat(busy.blocksPerSecond()).isEqualTo(25);
        assertThat(busy.rowsPerSecond()).isEqualTo(50);

        Progress idle = see(15, 100, 100);
        assertThat(idle.output().rowsPerSecond()).isZero();
        assertThat(see(16, 100, 100)).isEqualTo(idle);
    }

    @Test
    void aSuccessorShowsItsPredecessorsFiguresUntilItHasItsOwn() {
        Progress inherited = see(0, 10, 20);
        now = now.plusSeconds(30);

        assertThat(new Tracker(() -> now, LEASE, inherited)
                        .read(Observation.NOTHING)
                        .progress())
                .isEqualTo(inherited);
    }

    @Test
    void aTableIsRetryingUntilAStepSucceedsAndALongStepShows() {
        tracker.failed(new Fault(DestinationError.DESTINATION_BLOCKED, "locked"), Duration.ofSeconds(3));
        assertThat(see(1, 0, 0).trouble().nextRetryAt()).isEqualTo(START.plusSeconds(3));

        tracker.stepping();
        assertThat(see(20, 0, 0).trouble().busySince()).isEqualTo(START.plusSeconds(1));
        assertThat(tracker.read(Observation.NOTHING).state()).isEqualTo(TableState.RETRYING);

        tracker.succeeded();
        Progress.Trouble trouble = see(21, 0, 0).trouble();
        assertThat(trouble.error()).isNull();
        assertThat(trouble.busySince()).isNull();
        assertThat(trouble.lastError().code()).isEqualTo("DESTINATION_BLOCKED");
        assertThat(trouble.lastErrorAt()).isEqualTo(START);
    }

    private Progress see(long second, long position, long head) {
        now = START.plusSeconds(second);
        var totals = new Ledger.Totals(2 * position, 0, 0, Losses.NONE);
        return tracker.read(new Observation(TableState.FOLLOWING, 0L, 0L, position, head, head, totals, null, null))
                .progress();
    }
}
