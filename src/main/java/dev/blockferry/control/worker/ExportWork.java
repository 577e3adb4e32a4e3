package dev.blockferry.control.worker;

import dev.blockferry.control.job.Baseline;
import dev.blockferry.control.job.Connectors;
import dev.blockferry.control.job.TableRun;
import dev.blockferry.destination.Ledger;
import dev.blockferry.engine.ExportStatus;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.TableState;
import dev.blockferry.engine.transition.ManagedExport;
import dev.blockferry.engine.transition.RebuildStatus;
import dev.blockferry.source.SourceUsage;
import org.jspecify.annotations.Nullable;

final class ExportWork implements Work {
    private final Connectors.Pair ends;
    private final ManagedExport export;
    private final Journal journal;
    private final StallWatch stalls;

    private volatile @Nullable Baseline baseline;

    /** The last that this worker or an earlier one saw of a rebuild, until its table is known to be switched. */
    private volatile @Nullable RebuildStatus rebuild;

    /** What an export tells the control database. Each throws if it could not. */
    interface Journal {
        void saveBaseline(Baseline baseline);

        void switched(RebuildStatus rebuild);
    }

    ExportWork(Connectors.Pair ends, ManagedExport export, TableRun run, Journal journal) {
        this.ends = ends;
        this.export = export;
        this.journal = journal;
        stalls = new StallWatch(export.context());

        baseline = run.baseline();
        rebuild = run.progress().rebuild();
    }

    @Override
    public Step step() {
        return stalls.around(this::stepExport);
    }

    private Step stepExport() {
        if (baseline == null) {
            Baseline found = Baseline.of(ends.to().ledger());
            journal.saveBaseline(found);
            baseline = found;
        }
        RebuildStatus earlier = rebuild;
        if (earlier != null && export.isPrepared()) {
            journal.switched(earlier);
            rebuild = null;
        }
        Step step = export.step();
        export.rebuild().ifPresent(status -> rebuild = status);
        return step;
    }

    @Override
    public void release() {
        export.release();
    }

    @Override
    public Observation observe() {
        RebuildStatus rebuilding = export.rebuild().orElse(rebuild);
        ExportStatus status = export.status();
        Ledger ledger = status.recorded().orElse(null);
        Baseline before = baseline;
        Long head = status.sourceHead().isPresent() ? status.sourceHead().getAsLong() : null;
        Long goal = status.target().isPresent() ? status.target().getAsLong() : null;
        boolean sourceIsShort = rebuilding != null && goal != null && goal < rebuilding.switchBlock();
        // During a rebuild readers still have the old table, which follows nothing.
        TableState state = status.state() != TableState.FOLLOWING || rebuilding == null
                ? status.state()
                : sourceIsShort ? TableState.SOURCE_BEHIND : TableState.CATCHING_UP;
        var seen = new Observation(
                state,
                status.startBlock().isPresent() ? status.startBlock().getAsLong() : null,
                ledger == null ? null : ledger.origin().floor(),
                ledger == null ? null : ledger.position().block(),
                head,
                goal,
                ledger == null || before == null ? null : before.addedBy(ledger),
                status.obstacle().orElse(null),
                rebuilding);
        return stalls.amend(seen, before == null || export.isPrepared() || (rebuilding != null && !rebuilding.ready()));
    }

    @Override
    public SourceUsage takeUsage() {
        return ends.from().takeUsage();
    }

    @Override
    public void close() {
        stalls.close();
        try (ends) {
            export.close();
        }
    }
}
