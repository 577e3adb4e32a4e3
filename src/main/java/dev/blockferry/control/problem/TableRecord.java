package dev.blockferry.control.problem;

import dev.blockferry.control.job.Baseline;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobKind;
import dev.blockferry.control.job.Problem;
import dev.blockferry.control.job.Progress;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.engine.ExportError;
import dev.blockferry.engine.TableState;
import dev.blockferry.engine.verify.OperationError;
import dev.blockferry.engine.verify.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What is known against one destination table, and the rules by which later work mends it. */
public record TableRecord(
        @Nullable FailedExport export,
        @Nullable Differences differences,
        @Nullable FailedOperation operation) {
    static final TableRecord CLEAN = new TableRecord(null, null, null);

    /** Other failures lie in the job, the source or the blocks still to come, which no repair touches. */
    private static final Set<String> MENDED_BY_REPAIR = Set.of(
            ExportError.REORG_TOO_DEEP.name(),
            ExportError.REPAIR_UNFINISHED.name(),
            ExportError.SOURCE_HISTORY_EXTENDED.name(),
            DestinationError.DESTINATION_STATE_MISMATCH.name(),
            OperationError.ADOPTED_TABLE_DIFFERS.name());

    /** @param mended by an operation, which does not start the export again */
    public record FailedExport(
            Alarm.Origin origin, Problem cause, @Nullable Long block, boolean mended) {}

    public record FailedOperation(Alarm.Origin origin, JobKind kind, Problem cause) {}

    /** The same news twice changes nothing more, so a run that is under way can be shown again and again. */
    TableRecord after(TableNews news) {
        return switch (news) {
            case TableNews.Rewritten(String _, long firstBlock) ->
                new TableRecord(export, differences == null ? null : differences.below(firstBlock), operation);
            case TableNews.Run run ->
                switch (run.kind()) {
                    case EXPORT -> new TableRecord(failureAfter(run), differencesAfter(run), operation);
                    case VERIFY, REPAIR, RESET, FLOOR -> afterOperation(run);
                    case UNKNOWN -> this;
                };
        };
    }

    private @Nullable FailedExport failureAfter(TableNews.Run run) {
        Progress.Position position = run.progress().position();
        Long block = position.currentBlock();
        if (run.state() == TableState.FAILED) {
            return new FailedExport(run.origin(), run.cause(), block, false);
        }
        if (export == null || run.origin().jobId() <= export.origin.jobId()) {
            return export;
        }
        // Having started proves nothing: most failures come again at the same block.
        boolean caughtUp = run.state() == TableState.FOLLOWING && Objects.equals(position.blocksBehind(), 0L);
        boolean gotFurther =
                run.progress().output().rows() > 0 && block != null && (export.block == null || block > export.block);
        return export.mended || run.state() == TableState.COMPLETED || caughtUp || gotFurther ? null : export;
    }

    private @Nullable Differences differencesAfter(TableNews.Run run) {
        if (differences == null) {
            return null;
        }
        boolean begunAnew = run.origin().jobId() > differences.origin().workId()
                && Baseline.of(Optional.empty()).equals(run.baseline())
                && run.progress().position().currentBlock() != null;
        return begunAnew ? null : differences.under(run.origin());
    }

    private TableRecord afterOperation(TableNews.Run run) {
        boolean completed = run.state() == TableState.COMPLETED;
        if (completed && run.kind() == JobKind.RESET) {
            return new TableRecord(mended(), null, null);
        }
        Report report = run.report();
        boolean whole = completed
                && run.kind() != JobKind.FLOOR
                && report != null
                && report.verdict() != Report.Verdict.INCOMPLETE
                && run.limits().equals(Job.Limits.NONE);
        boolean repaired = whole && run.kind() == JobKind.REPAIR;
        FailedOperation failed = operation;
        if (run.state() == TableState.FAILED) {
            failed = new FailedOperation(run.origin(), run.kind(), run.cause());
        } else if (failed != null
                && completed
                && (failed.kind == run.kind() || (whole && failed.kind != JobKind.RESET))) {
            failed = null;
        }
        return new TableRecord(
                repaired && export != null && MENDED_BY_REPAIR.contains(export.cause.code()) ? mended() : export,
                report == null ? differences : Differences.after(differences, run, report),
                failed);
    }

    private @Nullable FailedExport mended() {
        return export == null ? null : new FailedExport(export.origin, export.cause, export.block, true);
    }

    /** A mended failure matters only while its job is expected to export the table. */
    TableRecord given(Set<Long> wantedJobs) {
        return export != null && export.mended && !wantedJobs.contains(export.origin.jobId())
                ? without(Alarm.Kind.NOT_RESUMED)
                : this;
    }

    TableRecord without(Alarm.Kind kind) {
        return new TableRecord(
                kind == Alarm.Kind.FAILED || kind == Alarm.Kind.NOT_RESUMED ? null : export,
                kind == Alarm.Kind.DIFFERS ? null : differences,
                kind == Alarm.Kind.OPERATION_FAILED ? null : operation);
    }

    List<Alarm> alarms() {
        List<Alarm> alarms = new ArrayList<>();
        if (export != null && export.mended) {
            alarms.add(
                    new Alarm(
                            Alarm.Kind.NOT_RESUMED,
                            "TABLE_NOT_RESUMED",
                            Alarm.Severity.WARNING,
                            export.origin,
                            "The table was mended after it failed, but nothing exports it. Resume the export, or create a job for the table."));
        } else if (export != null) {
            alarms.add(new Alarm(
                    Alarm.Kind.FAILED,
                    export.cause.code(),
                    Alarm.Severity.CRITICAL,
                    export.origin,
                    export.cause.message()));
        }
        if (differences != null) {
            alarms.add(differences.alarm());
        }
        if (operation != null) {
            alarms.add(new Alarm(
                    Alarm.Kind.OPERATION_FAILED,
                    operation.cause.code(),
                    Alarm.Severity.WARNING,
                    operation.origin,
                    "The %s failed. %s"
                            .formatted(operation.kind.name().toLowerCase(Locale.ROOT), operation.cause.message())));
        }
        return alarms;
    }
}
