package dev.blockferry.engine.transition;

import static java.util.stream.Collectors.joining;

import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.engine.BlockPages;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.ReplacedBlocks;
import dev.blockferry.engine.verify.OperationError;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds the blocks that an old table has rows of and its rebuilt table would lack. It asks the table, not its ledger. */
public final class Shrinkage {
    private static final int MOST_LISTED = 100;

    private final StoredBlocks old;
    private final Optional<BlockRange> held;
    private final ReplacedBlocks replaced;

    /** @param cause completes "because" */
    public record Loss(BlockRange blocks, String cause) {}

    Shrinkage(TargetTable table, Ledger ledger) {
        old = table.blocks(ledger.origin().policy());
        replaced = ReplacedBlocks.of(table, ledger);
        // What append keeps above its position belongs to blocks that the chain no longer has.
        held = old.extent()
                .flatMap(extent -> extent.last() > ledger.lastBlockAllowed()
                        ? Optional.of(extent)
                        : BlockRange.of(
                                extent.first(),
                                Math.min(extent.last(), ledger.position().block())));
    }

    private Shrinkage(Shrinkage whole, long first) {
        old = whole.old;
        replaced = whole.replaced;
        held = whole.heldBetween(first, Long.MAX_VALUE);
    }

    /** For which the blocks below this one are no loss. */
    Shrinkage from(long first) {
        return new Shrinkage(this, first);
    }

    /** From the first to the last block with rows. */
    Optional<BlockRange> held() {
        return held;
    }

    /**
     * What can be known before any row is loaded.
     *
     * @param coveredFrom where the rebuilt table begins, if it has begun
     */
    List<Loss> foreseen(Chain chain, ExportSpec.Bounds bounds, OptionalLong coveredFrom) {
        long start = bounds.startBlock().orElse(0);
        long first = coveredFrom.orElse(Math.max(start, chain.blocks().first()));
        long last = bounds.endBlock().orElse(Long.MAX_VALUE);
        List<Loss> losses = new ArrayList<>();
        heldBetween(0, first - 1)
                .ifPresent(blocks -> losses.add(new Loss(
                        blocks, first == start ? "start_block is " + start : "the source begins at block " + first)));
        heldBetween(
                        Math.max(first, chain.blocks().first()),
                        Math.min(last, chain.blocks().last()))
                .ifPresent(blocks -> addHoles(chain, blocks, losses));
        if (last < Long.MAX_VALUE) {
            heldBetween(Math.max(first, last + 1), Long.MAX_VALUE)
                    .ifPresent(blocks -> losses.add(new Loss(blocks, "end_block is " + last)));
        }
        return losses;
    }

    /**
     * For a source that cannot tell an empty block from a lost file: the first blocks that have rows only in the old table.
     *
     * @param sameRows whether the two should hold the same rows, so that fewer in a block are a loss too
     */
    Optional<Loss> missingFrom(StoredBlocks rebuilt, boolean sameRows) {
        return fewerByPage(rebuilt, sameRows)
                .flatMap(blocks -> span(blocks.stream()).stream())
                .map(blocks -> new Loss(blocks, "the source has fewer rows of some or all of them, or none"))
                .findFirst();
    }

    /** Ascending: the blocks of which a table that should hold the same rows has fewer. */
    Stream<Long> fewerIn(StoredBlocks rebuilt) {
        return fewerByPage(rebuilt, true).flatMap(List::stream);
    }

    private Stream<List<Long>> fewerByPage(StoredBlocks rebuilt, boolean sameRows) {
        return held.stream()
                .flatMap(range -> BlockPages.pages(old, range.first(), range.last()))
                .map(page -> {
                    BlockRange range = new BlockRange(page.getFirst(), page.getLast());
                    Map<Long, Long> kept = rebuilt.count(range);
                    Map<Long, Long> before = sameRows ? old.count(range) : Map.of();
                    return page.stream()
                            .filter(block -> kept.getOrDefault(block, 0L)
                                    < (replaced.contains(block) ? 1 : before.getOrDefault(block, 1L)))
                            .toList();
                });
    }

    static Fault refusal(List<Loss> losses) {
        return new Fault(
                OperationError.REBUILD_WOULD_SHRINK,
                "The rebuilt table would lack rows that the old one has, so the old one stays: %s%s. Restore the source's files or change the job. If the rows can go, set allow_shrink."
                        .formatted(
                                losses.stream()
                                        .limit(3)
                                        .map(loss -> "blocks %s, because %s".formatted(loss.blocks, loss.cause))
                                        .collect(joining("; ")),
                                losses.size() > 3 ? "; and more" : ""));
    }

    /** One page of the table's blocks answers for all the holes that it spans. */
    private void addHoles(Chain chain, BlockRange range, List<Loss> losses) {
        NavigableSet<Long> page = new TreeSet<>();
        long known = Long.MIN_VALUE;
        for (Optional<BlockRange> next = chain.firstHole(range); next.isPresent() && losses.size() < MOST_LISTED; ) {
            BlockRange hole = next.get();
            if (hole.last() > known) {
                page = new TreeSet<>(old.list(new BlockRange(hole.first(), range.last()), BlockPages.SIZE));
                known = page.size() < BlockPages.SIZE ? range.last() : page.last();
            }
            boolean readWhole = hole.last() <= known;
            span(page.subSet(hole.first(), true, hole.last(), true).stream())
                    .ifPresent(blocks -> losses.add(new Loss(
                            readWhole ? blocks : new BlockRange(blocks.first(), hole.last()),
                            "no file of the source covers them")));
            next = BlockRange.of(hole.last() + 1, range.last()).flatMap(chain::firstHole);
        }
    }

    private static Optional<BlockRange> span(Stream<Long> blocks) {
        LongSummaryStatistics lost = blocks.mapToLong(Long::longValue).summaryStatistics();
        return BlockRange.of(lost.getMin(), lost.getMax());
    }

    private Optional<BlockRange> heldBetween(long first, long last) {
        return BlockRange.of(first, last).flatMap(range -> held.flatMap(range::within));
    }
}
