package dev.blockferry.audit;

import dev.blockferry.engine.Assignment;
import dev.blockferry.engine.Engine;
import dev.blockferry.engine.Retries;
import dev.blockferry.engine.Step;
import java.util.Optional;

/**
 * A verify, repair or reset of one table. One thread steps it, and it holds nothing between steps: to stop it, stop
 * stepping; to resume it elsewhere, pass its last report. Any thread may read the report.
 */
public final class Operation {
    private final Retries retries;
    private final Work work;
    private volatile Optional<Report> report;

    /** One step: from the report so far to the next one. */
    @FunctionalInterface
    interface Work {
        Progress step(Optional<Report> report);
    }

    record Progress(Optional<Report> report, boolean done) {
        static final Progress NOTHING_EXPORTED = done(Report.begin(0, -1));

        static Progress going(Report report) {
            return new Progress(Optional.of(report), false);
        }

        static Progress done(Report report) {
            return new Progress(Optional.of(report), true);
        }
    }

    private Operation(Engine engine, Work work, Optional<Report> resumeFrom) {
        this.retries = engine.retries();
        this.work = work;
        this.report = resumeFrom;
    }

    /** Only reads, so it can run beside the table's export. */
    public static Operation verify(Engine engine, Assignment table, Scope scope, Optional<Report> resumeFrom) {
        return new Operation(
                engine,
                report -> Subject.read(engine, table, scope.adoptThroughBlock())
                        .map(subject -> verify(subject, report.orElseGet(() -> Walk.begin(subject, scope, false))))
                        .orElse(Progress.NOTHING_EXPORTED),
                resumeFrom);
    }

    private static Progress verify(Subject subject, Report report) {
        return switch (Walk.next(subject, report)) {
            case Walk.Piece piece -> Progress.going(piece.report());
            case Walk.Again _ -> Progress.going(report);
            case Walk.End end -> Progress.done(end.report());
        };
    }

    /** Claims the table for each step that writes, so a running export must be released before each step. */
    public static Operation repair(Engine engine, Assignment table, Scope scope, Optional<Report> resumeFrom) {
        return new Operation(
                engine,
                report -> Subject.read(engine, table, scope.adoptThroughBlock())
                        .map(subject -> new Repair(subject, scope).step(report))
                        .orElse(Progress.NOTHING_EXPORTED),
                resumeFrom);
    }

    /** Has no report. */
    public static Operation reset(Engine engine, Assignment table) {
        return new Operation(
                engine,
                _ -> {
                    table.target().reset(table::confirmLease);
                    return new Progress(Optional.empty(), true);
                },
                Optional.empty());
    }

    /** Deals with about one microbatch. Never returns {@link Step.Wait}, and never throws. */
    public Step step() {
        try {
            Progress progress = work.step(report);
            report = progress.report();
            retries.succeeded();
            return progress.done() ? new Step.Completed() : new Step.Continue();
        } catch (RuntimeException e) {
            return retries.after(e);
        }
    }

    /** Empty until the first step has succeeded. */
    public Optional<Report> report() {
        return report;
    }
}
