package dev.blockferry.control.problem;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.control.job.Baseline;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobKind;
import dev.blockferry.control.job.Problem;
import dev.blockferry.control.job.Progress;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Losses;
import dev.blockferry.engine.Difference;
import dev.blockferry.engine.TableState;
import dev.blockferry.engine.verify.FloorNotes;
import dev.blockferry.engine.verify.NotCompared;
import dev.blockferry.engine.verify.NotCompared.Reason;
import dev.blockferry.engine.verify.Report;
import dev.blockferry.rows.BlockRange;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class TableRecordTest {
    private static final String TARGET = "warehouse/logs";

    private TableRecord table = TableRecord.CLEAN;
    private long id = 1;

    @Test
    void aFailureEndsOnlyWhenALaterJobGetsPastIt() {
        export(TableState.FAILED, 50, 10, "VALUE_DOES_NOT_FIT");
        export(TableState.CATCHING_UP, 50, 0, null);
        export(TableState.STOPPED, 50, 0, null);
        operate(JobKind.REPAIR, TableState.COMPLETED, Job.Limits.NONE, report(0, 50, List.of()));
        assertThat(codes()).containsExactly("VALUE_DOES_NOT_FIT");

        export(TableState.CATCHING_UP, 60, 10, null);
        assertThat(table).isEqualTo(TableRecord.CLEAN);
    }

    @Test
    void aTableThatARepairMendedIsAProblemWhileItsJobShouldExportIt() {
        export(TableState.FAILED, 50, 10, "REORG_TOO_DEEP");
        long job = id;
        operate(JobKind.REPAIR, TableState.COMPLETED, new Job.Limits(40L, null), report(40, 50, List.of()));
        assertThat(codes()).containsExactly("REORG_TOO_DEEP");

        operate(JobKind.REPAIR, TableState.COMPLETED, Job.Limits.NONE, report(0, 50, List.of()));
        assertThat(table.given(Set.of(job)).alarms()).map(Alarm::code).containsExactly("TABLE_NOT_RESUMED");
        assertThat(table.given(Set.of())).isEqualTo(TableRecord.CLEAN);
    }

    @Test
    void aDifferenceStaysWhereNothingWasCompared() {
        differs(5, 20);
        operate(JobKind.VERIFY, TableState.COMPLETED, new Job.Limits(18L, 30L), report(18, 30, List.of()));
        operate(JobKind.REPAIR, TableState.STOPPED, Job.Limits.NONE, report(0, 50, List.of()));
        operate(JobKind.REPAIR, TableState.FAILED, Job.Limits.NONE, report(0, -1, List.of()));
        assertThat(table.differences().blocks()).containsExactly(new BlockRange(5, 17));

        var pruned = List.of(new NotCompared(0, 9, Reason.SOURCE_LACKS_BLOCKS));
        operate(JobKind.VERIFY, TableState.COMPLETED, Job.Limits.NONE, report(0, 50, pruned));
        assertThat(table.differences().blocks()).containsExactly(new BlockRange(5, 9));
        assertThat(codes()).containsExactly("TABLE_DIFFERS", "REPAIR_INCOMPLETE");

        operate(JobKind.RESET, TableState.COMPLETED, Job.Limits.NONE, null);
        assertThat(table).isEqualTo(TableRecord.CLEAN);
    }

    @Test
    void rowsPastThePositionAreMendedByAWholeRepair() {
        differs(70, 80);
        operate(JobKind.REPAIR, TableState.COMPLETED, Job.Limits.NONE, report(0, 50, List.of()));
        assertThat(table).isEqualTo(TableRecord.CLEAN);
    }

    @Test
    void aVerifyThatBeganEarlierClearsNothing() {
        id = 10;
        differs(5, 5);
        id = 5;
        operate(JobKind.VERIFY, TableState.COMPLETED, Job.Limits.NONE, report(0, 50, List.of()));
        assertThat(codes()).containsExactly("TABLE_DIFFERS");
    }

    @Test
    void aLaterJobInheritsADifferenceUntilItRewritesTheBlocks() {
        differs(5, 20);
        export(TableState.FOLLOWING, 60, 10, null);
        assertThat(table.differences().origin().jobId()).isEqualTo(id);

        table = table.after(new TableNews.Rewritten(TARGET, 10));
        assertThat(table.differences().blocks()).containsExactly(new BlockRange(5, 9));
        assertThat(table.after(new TableNews.Rewritten(TARGET, 0))).isEqualTo(TableRecord.CLEAN);
    }

    @Test
    void aRaisedFloorMendsTheDifferenceThatSuggestedIt() {
        var found = List.of(new Difference(0, 9, 10, 0, 0));
        operate(
                JobKind.VERIFY,
                TableState.COMPLETED,
                Job.Limits.NONE,
                new Report(0, 50, 50, 0, 0, 0, 0, List.of(), found, false, false, null, new FloorNotes(0, 0, 10L)));
        assertThat(table.alarms().getFirst().message())
                .contains("blockferry job floor 1")
                .doesNotContain("repair");

        var raised = new FloorNotes(10, 10, null);
        operate(
                JobKind.FLOOR,
                TableState.COMPLETED,
                Job.Limits.NONE,
                new Report(10, 50, 50, 0, 0, 0, 0, List.of(), List.of(), false, false, null, raised));
        assertThat(table).isEqualTo(TableRecord.CLEAN);
    }

    private List<String> codes() {
        return table.alarms().stream().map(Alarm::code).toList();
    }

    private void differs(long first, long last) {
        var found = List.of(new Difference(first, last, 1, 0, 0));
        operate(
                JobKind.VERIFY,
                TableState.COMPLETED,
                Job.Limits.NONE,
                new Report(0, 50, 50, 0, 0, 0, 0, List.of(), found, false, false, null, null));
    }

    private static Report report(long first, long last, List<NotCompared> skipped) {
        return new Report(first, last, last, 0, 0, 0, skipped.size(), skipped, List.of(), false, false, null, null);
    }

    private void operate(JobKind kind, TableState state, Job.Limits limits, Report report) {
        var origin = Alarm.Origin.of(TARGET, "logs", null, 1, ++id);
        table = table.after(
                new TableNews.Run(origin, kind, limits, state, progress(0, 0, "REPAIR_INCOMPLETE"), null, report));
    }

    private void export(TableState state, long block, long rows, String code) {
        var origin = new Alarm.Origin(TARGET, "logs", null, ++id, null);
        var baseline = new Baseline(1, Ledger.Totals.ZERO);
        table = table.after(new TableNews.Run(
                origin, JobKind.EXPORT, Job.Limits.NONE, state, progress(block, rows, code), baseline, null));
    }

    private static Progress progress(long block, long rows, String code) {
        return new Progress(
                new Progress.Position(0L, 0L, block, 100L, 100 - block, null, null, null),
                new Progress.Output(rows, Losses.NONE, 0, 0, null, 0, 0),
                new Progress.Trouble(code == null ? null : new Problem(code, "Why."), null, null, null, null),
                null,
                null);
    }
}
