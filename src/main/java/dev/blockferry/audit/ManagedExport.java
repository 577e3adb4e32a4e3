package dev.blockferry.audit;

import dev.blockferry.audit.Transition.OnVersionChange;
import dev.blockferry.destination.Destination;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Target;
import dev.blockferry.engine.Admission;
import dev.blockferry.engine.Assignment;
import dev.blockferry.engine.Columns;
import dev.blockferry.engine.DryRun;
import dev.blockferry.engine.Engine;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.ExportStatus;
import dev.blockferry.engine.ExportStatus.Phase;
import dev.blockferry.engine.Retries;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.Supervisor;
import dev.blockferry.engine.TableExport;
import dev.blockferry.error.Fault;
import dev.blockferry.source.Chain;
import dev.blockferry.source.SourceTable;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A {@link TableExport} that first adopts its table or takes it to a new version, if its job asks for that. What is
 * left to do is read from the destination, so a successor needs nothing from its predecessor.
 */
public final class ManagedExport implements AutoCloseable {
    private final Engine engine;
    private final Assignment assignment;
    private final Destination destination;
    private final Target target;
    private final Transition transition;
    private final TableExport export;
    private final Retries retries;
    private final Adoption adoption;
    private volatile @Nullable Rebuild rebuild;
    private volatile boolean prepared;
    /** Set while the last word is not the export's own. */
    private volatile @Nullable ExportStatus interim;

    public ManagedExport(
            Engine engine,
            ExportSpec spec,
            SourceTable source,
            Destination destination,
            Target target,
            Transition transition,
            Supervisor supervisor) {
        this.engine = engine;
        this.destination = destination;
        this.target = target;
        this.transition = transition;
        assignment = new Assignment(spec, source, destination.table(target), destination.traits(), supervisor);
        export = engine.export(assignment);
        retries = engine.retries();
        adoption = new Adoption(engine.newDigestKey());
        prepared = transition.equals(Transition.NONE);
    }

    /** Fences every table that such an export may be writing. */
    public static void revoke(
            ExportSpec spec, Destination destination, Target target, OnVersionChange onVersionChange) {
        destination.table(target).revoke();
        if (onVersionChange == OnVersionChange.REBUILD) {
            destination.table(Rebuild.beside(target, spec)).revoke();
        }
    }

    /** For operations on the same table. */
    public Assignment assignment() {
        return assignment;
    }

    /** As {@link Engine#dryRun}, allowing for the transition. Rows are not compared. */
    public DryRun dryRun() {
        Optional<Ledger> recorded = assignment.target().ledger();
        if (!(assignment.source().snapshot() instanceof Chain chain)) {
            return engine.dryRun(assignment.spec(), assignment.source(), assignment.target());
        }
        Layout layout = Admission.layout(assignment.spec(), chain);
        if (recorded.isEmpty() && transition.adoptThroughBlock().isPresent()) {
            return engine.remainder(
                    assignment.spec(), chain, transition.adoptThroughBlock().getAsLong());
        }
        if (recorded.isPresent() && mustChange(layout, recorded.get())) {
            if (transition.onVersionChange() == OnVersionChange.CONTINUE) {
                Continuation.sharedColumns(layout, recorded.get());
                return engine.remainder(
                        assignment.spec(), chain, recorded.get().position().block());
            }
            Assignment beside =
                    new Rebuild(engine, assignment, destination, target, layout, recorded.get()).assignment();
            return engine.dryRun(beside.spec(), beside.source(), beside.target());
        }
        return engine.dryRun(assignment.spec(), assignment.source(), assignment.target());
    }

    public Step step() {
        if (prepared) {
            Step step = export.step();
            interim = null;
            return step;
        }
        Step step;
        try {
            Rebuild rebuilding = rebuild;
            step = rebuilding == null ? prepare() : rebuild(rebuilding);
            retries.succeeded();
        } catch (RuntimeException e) {
            step = retries.after(e);
            // Whether the switch happened is for the destination to say.
            release();
            switch (step) {
                case Step.Retry retry -> show(Phase.RETRYING, Optional.of(retry.cause()));
                case Step.Failed failed -> show(Phase.FAILED, Optional.of(failed.cause()));
                case Step.Continue _, Step.Wait _, Step.Completed _ -> {}
            }
            rebuild = null;
        }
        return step;
    }

    private Step prepare() {
        Optional<Ledger> recorded = assignment.target().ledger();
        if (!(assignment.source().snapshot() instanceof Chain chain)) {
            show(Phase.SOURCE_BEHIND, Optional.empty());
            return new Step.Wait(assignment.source().pollInterval());
        }
        Layout layout = Admission.layout(assignment.spec(), chain);
        if (recorded.isEmpty() && transition.adoptThroughBlock().isPresent()) {
            Subject subject = Subject.read(engine, assignment, transition.adoptThroughBlock())
                    .orElseThrow();
            prepared = subject.isRecorded() || adoption.step(subject);
        } else if (recorded.isEmpty() || !mustChange(layout, recorded.get())) {
            prepared = true;
        } else if (transition.onVersionChange() == OnVersionChange.CONTINUE) {
            new Continuation(engine, assignment).apply(chain, layout, recorded.get());
        } else {
            Admission.checkNetworks(layout, recorded.get());
            rebuild = new Rebuild(engine, assignment, destination, target, layout, recorded.get());
        }
        show(Phase.CATCHING_UP, Optional.empty());
        return new Step.Continue();
    }

    private boolean mustChange(Layout layout, Ledger recorded) {
        boolean sameVersion =
                recorded.origin().manifestHash().equals(assignment.spec().manifestHash())
                        && recorded.origin().columns().equals(Columns.describe(layout.schema()));
        return switch (transition.onVersionChange()) {
            case REFUSE -> false;
            case CONTINUE -> !sameVersion;
            case REBUILD ->
                !sameVersion
                        || Admission.policyConflict(layout.policy(), recorded).isPresent();
        };
    }

    private Step rebuild(Rebuild rebuilding) {
        Step step = rebuilding.export().step();
        if (!rebuilding.hasCaughtUp(step)) {
            interim = null;
            return step;
        }
        show(Phase.CATCHING_UP, Optional.empty());
        rebuilding.switchOver();
        rebuild = null;
        return new Step.Continue();
    }

    private void show(Phase phase, Optional<Fault> fault) {
        Rebuild rebuilding = rebuild;
        ExportStatus last = rebuilding != null && rebuilding.export().status().claimed()
                ? rebuilding.export().status()
                : status();
        interim = new ExportStatus(phase, last.claimed(), last.recorded(), last.startBlock(), last.sourceHead(), fault);
    }

    /** During a rebuild, that of the new table. */
    public ExportStatus status() {
        ExportStatus shown = interim;
        Rebuild rebuilding = rebuild;
        if (shown != null) {
            return shown;
        }
        return (rebuilding == null ? export : rebuilding.export()).status();
    }

    /** See {@link TableExport#release}. */
    public void release() {
        export.release();
        Rebuild rebuilding = rebuild;
        if (rebuilding != null) {
            rebuilding.export().release();
        }
    }

    @Override
    public void close() {
        release();
    }
}
