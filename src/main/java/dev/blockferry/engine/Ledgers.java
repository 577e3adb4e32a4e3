package dev.blockferry.engine;

import dev.blockferry.destination.AuditNotes;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.Checkpoints;
import java.util.List;
import java.util.Optional;

/** How a ledger begins and moves on. */
public final class Ledgers {
    private Ledgers() {}

    /** Where an export of a fresh table would begin. */
    public static long firstBlock(ExportSpec spec, Chain chain) {
        long chainStart = chain.blocks().first();
        long firstRows = chain.networks().size() > 1
                ? chainStart
                : chain.firstBlockWithRows().orElse(chainStart);
        return Math.max(spec.bounds().startBlock().orElse(0), firstRows);
    }

    /** Where an export would begin or go on. */
    static long firstToLoad(ExportSpec spec, Chain chain, Optional<Ledger> ledger) {
        return ledger.map(recorded -> nextBlock(recorded.origin(), recorded.position()))
                .orElseGet(() -> firstBlock(spec, chain));
    }

    /** The ledger of a table that holds nothing yet, positioned at {@code block}. */
    public static Ledger fresh(ExportSpec spec, Layout layout, Chain chain, long block, long digestKey) {
        long floor = spec.bounds().startBlock().orElse(0);
        Ledger.Origin origin = new Ledger.Origin(
                spec.manifestHash(),
                Columns.describe(layout.schema()),
                spec.policy(),
                floor,
                Math.max(floor, chain.blocks().first()),
                firstBlock(spec, chain),
                digestKey,
                spec.bounds().givenUpFrom().stream().boxed().findAny().orElse(null));
        Ledger fresh = new Ledger(
                origin,
                List.of(chain.checkpointAt(block)),
                horizon(spec, chain, block),
                -1,
                Ledger.Totals.ZERO,
                AuditNotes.NONE);
        return ForkMarks.renew(fresh, chain);
    }

    /** The position may lie below the covered blocks: after a reorg below the floor, or an end block before them. */
    static long nextBlock(Ledger.Origin origin, Checkpoint position) {
        return Math.max(position.block() + 1, origin.coveredFrom());
    }

    /** The lowest block that a reorg may still replace once the table is at {@code position}. */
    public static long horizon(ExportSpec spec, Chain chain, long position) {
        return Math.min(chain.blocks().last() - spec.bounds().maxReorgDepth(), position) + 1;
    }

    static Ledger advance(Ledger ledger, Plan plan, Loaded loaded, ReorgPolicy policy) {
        Ledger.Totals totals = ledger.totals();
        Ledger advanced = new Ledger(
                ledger.origin().withPolicy(policy),
                Checkpoints.append(ledger.checkpoints(), plan.checkpoint()),
                plan.horizon(),
                loaded.rows() > 0
                        ? Math.max(ledger.highestWritten(), plan.checkpoint().block())
                        : ledger.highestWritten(),
                new Ledger.Totals(
                        totals.rows() + loaded.rows(),
                        totals.reorgs(),
                        totals.retiredRows(),
                        totals.losses().plus(loaded.losses())),
                ledger.notes().withCopies(loaded.mostCopies()),
                ledger.marks());
        return ForkMarks.renew(advanced, plan.chain());
    }
}
