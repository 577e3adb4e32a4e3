package dev.blockferry.engine.transition;

import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.engine.Engine;
import dev.blockferry.engine.ExportContext;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.ForkFinder;
import dev.blockferry.engine.LedgerCompatibility;
import dev.blockferry.engine.SourceReader;
import dev.blockferry.engine.TableIdentity;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Verdict;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Judges the table of a rebuild: whether its load can go on, and whether it may take the old table's place. */
final class RebuiltTable {
    private static final long NEVER = -1;
    private static final int MOST_DOUBTED = 50_000;

    private final Engine engine;
    private final ExportContext context;
    private final Ledger old;
    private final Shrinkage whole;
    private final boolean allowShrink;
    private final Set<Long> doubted = new HashSet<>();

    /** Only a reorg can take rows from the rebuilt table once its blocks have been compared with the old one's. */
    private long comparedAtReorgs = NEVER;

    /** Where the window of retention began when it was last asked for. */
    private long keptFrom;

    RebuiltTable(Engine engine, ExportContext context, Ledger old, Shrinkage shrinkage, boolean allowShrink) {
        this.engine = engine;
        this.context = context;
        this.old = old;
        whole = shrinkage;
        this.allowShrink = allowShrink;
    }

    Optional<Ledger> ledger() {
        return context.target().ledger();
    }

    /** The position that it must reach first. */
    long switchBlock() {
        long lastHeld = mustKeep(whole).map(BlockRange::last).orElse(-1L);
        return Math.min(
                Math.max(old.position().block(), lastHeld),
                context.spec().bounds().endBlock().orElse(Long.MAX_VALUE));
    }

    /** Whether an earlier rebuild's table is what this one would have made, and the source can continue it. */
    boolean canResume(Ledger ledger, Chain chain, Layout layout) {
        ExportSpec.Bounds bounds = context.spec().bounds();
        Ledger.Origin origin = ledger.origin();
        long position = ledger.position().block();
        return (origin.floor() == startBlock() || hasExpired(ledger))
                && origin.coveredFrom()
                        <= Math.max(origin.floor(), chain.blocks().first())
                && position <= bounds.endBlock().orElse(Long.MAX_VALUE)
                && TableIdentity.of(ledger).equals(TableIdentity.of(context.spec(), layout))
                && (chain.blocks().first() <= Math.max(position, origin.coveredFrom())
                        || chain.check(ledger.position()) instanceof Verdict.Intact);
    }

    /** Whether an earlier rebuild left out blocks that this one wants, having had a narrower window. */
    boolean lacksHistory(Ledger ledger, Chain chain) {
        long last = Math.max(ledger.position().block(), lastBlock(chain));
        return hasExpired(ledger)
                && ledger.origin().floor()
                        > Math.max(windowStart(chain, last), chain.blocks().first());
    }

    /** Whether the source has rows below its first, as after a clean-up that took it for the old table. */
    boolean hasLostRows(Ledger ledger, SourceReader source) {
        long firstStored = blocks().extent().map(BlockRange::first).orElse(Long.MAX_VALUE);
        return BlockRange.of(
                        Math.max(ledger.origin().startBlock(), ledger.origin().floor()),
                        Math.min(firstStored - 1, ledger.position().block()))
                .flatMap(blocks -> blocks.within(source.chain().blocks()))
                .filter(source::hasRows)
                .isPresent();
    }

    /** Asks the destination, which may have failed over since the export last wrote. */
    boolean canStandIn() {
        return ledger().filter(ledger -> ledger.position().block() >= switchBlock()
                        && mustKeep(unexpired(Optional.of(ledger))).stream()
                                .allMatch(held -> ledger.origin().coveredFrom() <= held.first()))
                .isPresent();
    }

    List<Shrinkage.Loss> losses(Chain chain, Optional<Ledger> ledger) {
        keptFrom = windowStart(chain, lastBlock(chain));
        return unexpired(ledger)
                .foreseen(
                        chain,
                        context.spec().bounds(),
                        ledger.stream()
                                .mapToLong(known -> known.origin().coveredFrom())
                                .findAny());
    }

    Optional<Fault> refusal(List<Shrinkage.Loss> losses) {
        return allowShrink || losses.isEmpty() ? Optional.empty() : Optional.of(Shrinkage.refusal(losses));
    }

    void refuseForeseenLosses(Chain chain, Optional<Ledger> ledger) {
        refuse(losses(chain, ledger));
    }

    /** Once it is loaded, when the two tables can be compared. */
    void refuseLosses(Chain chain, Optional<Ledger> ledger) {
        refuseForeseenLosses(chain, ledger);
        long reorgs = ledger.map(known -> known.totals().reorgs()).orElse(0L);
        if (!chain.provesAbsence() && !allowShrink && comparedAtReorgs != reorgs) {
            refuse(unexpired(ledger).missingFrom(blocks(), TableIdentity.of(old).hasRowsOf(context.spec())).stream()
                    .toList());
            comparedAtReorgs = reorgs;
        }
    }

    /**
     * Doubts the blocks of which it has fewer rows than the old table, if the two should hold the same. Returns them if
     * the source will now prove them, so that the load must be made again.
     */
    Optional<BlockRange> doubtLosses(Chain chain, Optional<Ledger> ledger) {
        if (allowShrink || !chain.provesAbsence() || !TableIdentity.of(old).hasRowsOf(context.spec())) {
            return Optional.empty();
        }
        // The old table follows no reorg meanwhile.
        long replacedFrom = ForkFinder.firstInDoubt(chain, old);
        List<Long> fewer = unexpired(ledger)
                .fewerIn(blocks())
                .takeWhile(block -> block < replacedFrom)
                .filter(block -> !doubted.contains(block))
                .limit(MOST_DOUBTED)
                .toList();
        if (fewer.isEmpty() || !chain.doubt(Set.copyOf(fewer))) {
            return Optional.empty();
        }
        doubted.addAll(fewer);
        return BlockRange.of(fewer.getFirst(), fewer.getLast());
    }

    void discard() {
        comparedAtReorgs = NEVER;
        context.target().discard(context::confirmLease);
    }

    /** What retention would remove from the old table too is no loss. */
    private Shrinkage unexpired(Optional<Ledger> ledger) {
        long floor = ledger.filter(this::hasExpired)
                .map(known -> known.origin().floor())
                .orElse(0L);
        return whole.from(Math.max(keptFrom, floor));
    }

    private boolean hasExpired(Ledger ledger) {
        return context.spec().retention().isLimited() && ledger.origin().floor() > startBlock();
    }

    private long windowStart(Chain chain, long last) {
        if (!context.spec().retention().isLimited()) {
            return 0;
        }
        Layout layout = LedgerCompatibility.layout(context.spec(), chain, Optional.empty());
        return engine.window(context.spec(), chain, layout).estimatedFirstBlock(0, last);
    }

    /** That it will have reached at the switch. */
    private long lastBlock(Chain chain) {
        return Math.max(switchBlock(), context.spec().bounds().target(chain));
    }

    private long startBlock() {
        return context.spec().bounds().startBlock().orElse(0);
    }

    private Optional<BlockRange> mustKeep(Shrinkage shrinkage) {
        return shrinkage.held().filter(_ -> !allowShrink);
    }

    private StoredBlocks blocks() {
        return context.target().blocks(context.spec().policy());
    }

    private void refuse(List<Shrinkage.Loss> losses) {
        Optional<Fault> refusal = refusal(losses);
        if (refusal.isPresent()) {
            throw refusal.get().exception();
        }
    }
}
