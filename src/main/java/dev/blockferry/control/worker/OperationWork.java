package dev.blockferry.control.worker;

import dev.blockferry.control.job.Connectors;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.TableState;
import dev.blockferry.engine.verify.Operation;
import dev.blockferry.engine.verify.Report;
import dev.blockferry.source.SourceUsage;
import java.util.function.Consumer;

/** An operation on a table. Its report is saved after every step, and is all that a successor needs. */
final class OperationWork implements Work {
    private final Connectors.Pair ends;
    private final Operation operation;
    private final Consumer<Report> saveReport;

    /** @param saveReport throws if it could not */
    OperationWork(Connectors.Pair ends, Operation operation, Consumer<Report> saveReport) {
        this.ends = ends;
        this.operation = operation;
        this.saveReport = saveReport;
    }

    @Override
    public Step step() {
        Step step = operation.step();
        operation.report().ifPresent(saveReport);
        return step;
    }

    @Override
    public void release() {
        // An operation holds nothing between steps.
    }

    @Override
    public Observation observe() {
        Report report = operation.report().orElse(null);
        return report == null
                ? new Observation(TableState.CATCHING_UP, null, null, null, null, null, null, null, null)
                : new Observation(
                        TableState.CATCHING_UP,
                        report.startBlock(),
                        null,
                        report.currentBlock(),
                        null,
                        report.endBlock(),
                        null,
                        null,
                        null);
    }

    @Override
    public SourceUsage takeUsage() {
        return ends.from().takeUsage();
    }

    @Override
    public void close() {
        ends.close();
    }
}
