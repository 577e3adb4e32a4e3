package dev.blockferry.engine;

import dev.blockferry.destination.Ddl;
import dev.blockferry.destination.Ledger;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.RowFilter;
import dev.blockferry.source.CallEstimate;
import dev.blockferry.source.Chain;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * @param ddl statements that the destination would run first
 * @param position the recorded position that the export would continue from, if any
 * @param firstBlock the first block that it would read; empty while the source covers no block
 * @param estimatedBytes decoded size of the rows from there to the end block or the head
 * @param estimatedCalls to read those rows, at a source that is paid by the call
 * @param ignoredStart how the table's position overrides the start block
 * @param notes where the outcome would not be what the request suggests
 */
public record DryRun(
        Ddl ddl,
        OptionalLong position,
        OptionalLong firstBlock,
        OptionalLong sourceHead,
        long estimatedBytes,
        Optional<CallEstimate> estimatedCalls,
        IgnoredStart ignoredStart,
        List<String> notes) {

    /**
     * @param skipped blocks that are asked for, but lie before the table's first
     * @param isAhead whether the start block lies beyond the block that the table continues with
     */
    public record IgnoredStart(Optional<BlockRange> skipped, boolean isAhead) {
        static final IgnoredStart NONE = new IgnoredStart(Optional.empty(), false);

        static IgnoredStart of(ExportSpec spec, Ledger ledger, long next) {
            long start = spec.bounds().startBlock().orElse(0);
            long end = spec.bounds().endBlock().orElse(Long.MAX_VALUE);
            return new IgnoredStart(
                    BlockRange.of(start, Math.min(end, ledger.origin().floor() - 1))
                            .filter(_ -> !RetentionNotes.explainFloor(spec, ledger.origin())),
                    start > next
                            && !spec.bounds().relativeStart()
                            && end > ledger.position().block());
        }
    }

    static DryRun withoutSource(Optional<Ledger> ledger) {
        return new DryRun(
                Ddl.NONE,
                positionOf(ledger),
                OptionalLong.empty(),
                OptionalLong.empty(),
                0,
                Optional.empty(),
                IgnoredStart.NONE,
                List.of());
    }

    static DryRun of(MicrobatchPlanner planner, Chain chain, Optional<Ledger> ledger, Ddl ddl) {
        long first = Ledgers.firstToLoad(planner.spec(), chain, ledger);
        Optional<BlockRange> blocks =
                BlockRange.of(Math.max(first, chain.blocks().first()), planner.target(chain));
        // Before the size, which its samples improve.
        Optional<CallEstimate> calls = blocks.flatMap(range -> chain.estimatedCalls(range, RowFilter.ALL));
        IgnoredStart ignored = ledger.map(recorded -> IgnoredStart.of(planner.spec(), recorded, first))
                .orElse(IgnoredStart.NONE);
        return new DryRun(
                ddl,
                positionOf(ledger),
                OptionalLong.of(first),
                OptionalLong.of(chain.blocks().last()),
                blocks.map(chain::estimatedBytes).orElse(0L),
                calls,
                ignored,
                ledger.map(recorded -> ignoredBounds(planner.spec().bounds(), ignored, recorded, first))
                        .orElse(List.of()));
    }

    public DryRun withNotes(List<String> more) {
        return new DryRun(
                ddl,
                position,
                firstBlock,
                sourceHead,
                estimatedBytes,
                estimatedCalls,
                ignoredStart,
                Stream.concat(notes.stream(), more.stream()).toList());
    }

    private static List<String> ignoredBounds(
            ExportSpec.Bounds bounds, IgnoredStart ignored, Ledger ledger, long next) {
        List<String> notes = new ArrayList<>();
        long position = ledger.position().block();
        long floor = ledger.origin().floor();
        long end = bounds.endBlock().orElse(Long.MAX_VALUE);
        long start = bounds.startBlock().orElse(0);
        ignored.skipped()
                .ifPresent(blocks -> notes.add(
                        "Blocks %s will not be exported: the table begins at block %d and continues from its position. A repair with start_block %d loads them."
                                .formatted(blocks, floor, start)));
        if (end <= position) {
            notes.add("No blocks will be exported: the table is already at block %d.".formatted(position));
        } else if (ignored.isAhead()) {
            notes.add("start_block %d is ignored: the table continues from its position, with block %d."
                    .formatted(start, next));
        }
        return notes;
    }

    private static OptionalLong positionOf(Optional<Ledger> ledger) {
        return ledger.stream()
                .mapToLong(recorded -> recorded.position().block())
                .findAny();
    }
}
