package dev.blockferry.engine;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Purpose;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.ErrorCode;
import dev.blockferry.error.Fault;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Snapshot;
import dev.blockferry.source.SourceError;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * One table's export. One thread steps it; any thread may read its status.
 *
 * <p>After any failure in the destination it forgets what it knew, claims the table again and continues from what the
 * destination says. That one rule covers rejected commits, unknown ones and failovers.
 */
public final class TableExport implements AutoCloseable {
    private final Engine engine;
    private final ExportContext context;
    private final AtomicReference<ExportStatus> status = new AtomicReference<>(ExportStatus.PENDING);
    private final Follower follower;
    private final TableUpkeep upkeep;
    private final Expiry expiry;

    private @Nullable ClaimedTable table;
    /** The listing that has passed admission under the current claim. */
    private @Nullable Chain admitted;

    private boolean inspected;

    /** Set while a table that has all its rows waits for its upkeep. */
    private boolean ended;

    TableExport(Engine engine, ExportContext context) {
        this.engine = engine;
        this.context = context;
        follower = new Follower(engine, context, status);
        upkeep = new TableUpkeep(context);
        expiry = new Expiry(context, engine.clock());
    }

    /** Commits at most one microbatch. After it has thrown, it can be stepped again. */
    public Step step() {
        try {
            Step step = ended ? new Step.Completed() : attemptDespiteLostFinality();
            if (step instanceof Step.Completed) {
                return complete();
            }
            if (table != null) {
                upkeep.pursue(status.get());
            }
            return step;
        } catch (RuntimeException e) {
            recoverFrom(e);
            throw e;
        }
    }

    private Step complete() {
        release();
        // A rebuild that is complete goes on showing this until it switches.
        Optional<Ledger> ledger =
                status.updateAndGet(seen -> seen.in(TableState.CATCHING_UP)).recorded();
        if (upkeep.finish(ledger.orElseThrow())) {
            return new Step.Completed();
        }
        ended = true;
        return new Step.Continue();
    }

    /** Drops what the failure has put in doubt. Returns whether the table is still claimed. */
    public boolean recoverFrom(RuntimeException failure) {
        ErrorCode code = failure instanceof BlockferryException coded ? coded.code() : ExportError.INTERNAL_ERROR;
        if (code == DestinationError.PARENT_ROW_MISSING) {
            follower.retireAloneNextTime();
        }
        // A fault of the source says nothing against the claim, and a new one may cost warehouse time.
        if (table != null && code instanceof SourceError && code.isRetryable()) {
            table.dropUncommitted();
        } else {
            release();
        }
        return table != null;
    }

    /** A node that has restarted may know no settled block for a while, which must not fail a table that has begun. */
    private Step attemptDespiteLostFinality() {
        try {
            return attempt();
        } catch (BlockferryException e) {
            if (e.code() != ExportError.FINALITY_UNKNOWN
                    || (table == null && context.target().ledger().isEmpty())) {
                throw e;
            }
            throw new BlockferryException(
                    SourceError.SOURCE_UNRELIABLE,
                    "The source does not say which blocks are %s. If that lasts, give confirmations as a number."
                            .formatted(context.spec().bounds().confirmations().value()),
                    e);
        }
    }

    private Step attempt() {
        Snapshot snapshot = context.source().snapshot();
        if (!(snapshot instanceof Chain chain)) {
            return awaitFirstBlocks(snapshot);
        }
        OptionalLong target = OptionalLong.of(context.spec().bounds().target(chain));
        status.updateAndGet(
                seen -> seen.withSource(OptionalLong.of(chain.blocks().last()), target));
        if (table == null) {
            // Looking first keeps a job that will be refused, or has nothing to do, from fencing the table's writer.
            Optional<Ledger> ledger = context.target().ledger();
            Layout layout = LedgerCompatibility.layout(context.spec(), chain, ledger);
            ledger.ifPresent(recorded -> LedgerCompatibility.checkExport(context.spec(), layout, recorded));
            if (!context.spec().retention().isLimited() && isComplete(ledger, chain, layout)) {
                context.target().rehearse(layout);
                Reconciler.checkHistory(
                        engine.reader(chain, layout), ledger.orElseThrow().origin());
                context.confirmLease();
                context.target().enrol(layout);
                learn(ledger);
                return new Step.Completed();
            }
            ExportSpec spec = context.specWithKeptDesign();
            PartitionCuts.requireFew(
                    ledger.isPresent()
                            ? spec
                            : engine.window(spec, chain, layout).estimatedSpec(),
                    chain,
                    ledger);
            follower.planFor(spec);
            table = new ClaimedTable(engine, context, layout, context.claim(layout, Purpose.EXPORT));
            upkeep.claimed(table.recorded());
            learn(table.recorded());
        }
        if (!chain.equals(admitted)) {
            admit(table, chain);
        }
        Step step = isComplete(table.recorded(), chain, table.layout())
                ? new Step.Completed()
                : follower.step(table, chain, expiry.wantsTurn(table, target.getAsLong()));
        return expire(table, chain, target.getAsLong(), step);
    }

    private Step expire(ClaimedTable claimed, Chain chain, long target, Step step) {
        boolean more = expiry.step(claimed, chain, target, step instanceof Step.Completed);
        status.updateAndGet(seen -> claimed.recorded().isEmpty() ? seen : seen.recording(claimed.recorded()));
        return more ? new Step.Continue() : step;
    }

    private void admit(ClaimedTable claimed, Chain chain) {
        Layout layout = LedgerCompatibility.layout(context.spec(), chain, claimed.recorded());
        Optional<Ledger> held = claimed.held().map(HeldProgress::ledger);
        if (claimed.recorded().isPresent()) {
            LedgerCompatibility.checkExport(
                    context.spec(), layout, claimed.recorded().get());
            Reconciler.checkHistory(
                    engine.reader(chain, layout), claimed.recorded().get().origin());
        } else if (held.isPresent()
                && chain.blocks().first() < held.get().origin().coveredFrom()) {
            // Nothing is recorded yet, so the export can simply begin lower.
            claimed.dropUncommitted();
        }
        if (!TableIdentity.of(context.spec(), layout).equals(TableIdentity.of(context.spec(), claimed.layout()))
                || !layout.networks().equals(claimed.layout().networks())) {
            release();
            throw new BlockferryException(
                    SourceError.SOURCE_CHANGED, "The source's columns or networks changed before the first commit.");
        }
        admitted = chain;
    }

    private Step awaitFirstBlocks(Snapshot empty) {
        status.updateAndGet(seen -> seen.withSource(OptionalLong.empty(), OptionalLong.empty()));
        if (table != null) {
            table.dropUncommitted();
        } else if (!inspected) {
            Optional<Ledger> ledger = context.target().ledger();
            ledger.ifPresent(recorded -> LedgerCompatibility.checkVersion(context.spec(), recorded));
            learn(ledger);
        }
        Optional<Ledger> recorded = status.get().recorded();
        if (hasReachedEnd(recorded)) {
            LedgerCompatibility.checkRepaired(recorded.orElseThrow());
            return new Step.Completed();
        }
        status.updateAndGet(seen ->
                seen.in(recorded.isPresent() ? TableState.SOURCE_BEHIND : TableState.FOLLOWING, empty.obstacle()));
        return new Step.Wait(context.source().pollInterval());
    }

    /** Takes the destination's word, and reports any reorg whose commit had an unknown outcome. */
    private void learn(Optional<Ledger> ledger) {
        ExportStatus before = status.get();
        long known = before.recorded().map(old -> old.totals().reorgs()).orElse(0L);
        if (before.claimed() && ledger.isPresent() && ledger.get().totals().reorgs() > known) {
            context.target().reorgs(known).forEach(context.supervisor()::reorged);
        }
        status.updateAndGet(seen -> seen.recording(ledger));
        inspected = true;
    }

    /** A table that is past its end block must still follow a reorg below its position. */
    private boolean isComplete(Optional<Ledger> ledger, Chain chain, Layout layout) {
        return hasReachedEnd(ledger)
                && switch (ForkFinder.find(
                        engine.reader(chain, layout),
                        ledger.orElseThrow(),
                        context.target(),
                        context.spec().bounds().maxReorgDepth())) {
                    case ForkFinder.Unchanged _, ForkFinder.Behind _, ForkFinder.Gap _ -> true;
                    case ForkFinder.Lost(Fault fault) -> throw fault.exception();
                    case ForkFinder.Fork fork -> {
                        requireReloadable(chain, fork, ledger.orElseThrow());
                        yield false;
                    }
                    case ForkFinder.TooDeep _, ForkFinder.RewrittenTooDeep _, ForkFinder.Undigested _ -> false;
                };
    }

    /** Without hashes the rows above a change may be good, and a job that ends below them would not load them again. */
    private void requireReloadable(Chain chain, ForkFinder.Fork fork, Ledger ledger) {
        long position = ledger.position().block();
        if (!chain.provesAbsence()
                && position > context.spec().bounds().endBlock().orElseThrow()) {
            throw new BlockferryException(
                    ExportError.SOURCE_HISTORY_EXTENDED,
                    "Files arrived or changed from block %d on, and the table is at block %d, past end_block. Nothing was changed. Repair the table, or start the job with an end_block of at least that."
                            .formatted(fork.block(), position));
        }
    }

    private boolean hasReachedEnd(Optional<Ledger> ledger) {
        OptionalLong end = context.spec().bounds().endBlock();
        return end.isPresent() && ledger.isPresent() && ledger.get().position().block() >= end.getAsLong();
    }

    /** What fails beside the export is shown as its obstacle, unless something holds up the export itself. */
    public ExportStatus status() {
        ExportStatus seen = status.get();
        return seen.in(seen.state(), seen.obstacle().or(expiry::obstacle).or(upkeep::failure));
    }

    /**
     * Drops the claim and all that is uncommitted, so that something else can write the table. A later step claims it
     * again and continues from what the destination then says.
     */
    public void release() {
        ClaimedTable claimed = table;
        table = null;
        admitted = null;
        ended = false;
        inspected = false;
        follower.forgetListing();
        expiry.forgetTable();
        if (claimed != null) {
            claimed.close();
        }
    }

    /** Also ends the table's upkeep. A later step begins both again. */
    @Override
    public void close() {
        upkeep.close();
        release();
    }
}
