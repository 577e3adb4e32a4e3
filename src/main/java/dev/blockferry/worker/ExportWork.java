package dev.blockferry.worker;

import dev.blockferry.audit.ManagedExport;
import dev.blockferry.destination.Ledger;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.ExportStatus;
import dev.blockferry.engine.Step;
import dev.blockferry.job.Baseline;
import dev.blockferry.job.Ends;
import dev.blockferry.job.TableState;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

final class ExportWork implements Work {
    private final Ends.Pair ends;
    private final ManagedExport export;
    private final Consumer<Baseline> saveBaseline;
    private volatile @Nullable Baseline baseline;

    /** @param saveBaseline throws if it could not */
    ExportWork(Ends.Pair ends, ManagedExport export, @Nullable Baseline baseline, Consumer<Baseline> saveBaseline) {
        this.ends = ends;
        this.export = export;
        this.baseline = baseline;
        this.saveBaseline = saveBaseline;
    }

    @Override
    public Step step() {
        if (baseline == null) {
            Baseline found = Baseline.of(ends.to().ledger());
            saveBaseline.accept(found);
            baseline = found;
        }
        return export.step();
    }

    @Override
    public void release() {
        export.release();
    }

    @Override
    public Observation observe() {
        ExportStatus status = export.status();
        Ledger ledger = status.recorded().orElse(null);
        Baseline before = baseline;
        Long head = status.sourceHead().isPresent() ? status.sourceHead().getAsLong() : null;
        ExportSpec.Bounds bounds = export.assignment().spec().bounds();
        return new Observation(
                switch (status.phase()) {
                    case PENDING -> TableState.PENDING;
                    case FOLLOWING -> TableState.FOLLOWING;
                    case SOURCE_BEHIND -> TableState.SOURCE_BEHIND;
                    // Retries and endings are the runner's to report, once it has acted on them.
                    case CATCHING_UP, RETRYING, COMPLETED, FAILED -> TableState.CATCHING_UP;
                },
                status.startBlock().isPresent() ? status.startBlock().getAsLong() : null,
                ledger == null ? null : ledger.position().block(),
                head,
                head == null
                        ? null
                        : Math.min(
                                head - bounds.confirmations(), bounds.endBlock().orElse(Long.MAX_VALUE)),
                ledger == null || before == null ? null : before.addedBy(ledger),
                status.fault().orElse(null));
    }

    @Override
    public void close() {
        try (ends) {
            export.close();
        }
    }
}
