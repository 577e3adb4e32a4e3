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
 * @param notes where the outcome would not be what the request suggests
 */
public record DryRun(
        Ddl ddl,
        OptionalLong position,
        OptionalLong firstBlock,
        OptionalLong sourceHead,
        long estimatedBytes,
        Optional<CallEstimate> estimatedCalls,
        List<String> notes) {

    static DryRun withoutSource(Optional<Ledger> ledger) {
        return new DryRun(
                Ddl.NONE,
                positionOf(ledger),
                OptionalLong.empty(),
                OptionalLong.empty(),
                0,
                Optional.empty(),
                List.of());
    }

    static DryRun of(MicrobatchPlanner planner, Chain chain, Optional<Ledger> ledger, Ddl ddl) {
        long first = ledger.map(recorded -> Ledgers.nextBlock(recorded.origin(), recorded.position()))
                .orElseGet(() -> Ledgers.firstBlock(planner.spec(), chain));
        Optional<BlockRange> blocks =
                BlockRange.of(Math.max(first, chain.blocks().first()), planner.target(chain));
        // Before the size, which its samples improve.
        Optional<CallEstimate> calls = blocks.flatMap(range -> chain.estimatedCalls(range, RowFilter.ALL));
        return new DryRun(
                ddl,
                positionOf(ledger),
                OptionalLong.of(first),
                OptionalLong.of(chain.blocks().last()),
                blocks.map(chain::estimatedBytes).orElse(0L),
                calls,
                ledger.map(recorded -> ignoredBounds(planner.spec(), recorded, first))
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
                Stream.concat(notes.stream(), more.stream()).toList());
    }

    private static List<String> ignoredBounds(ExportSpec spec, Ledger ledger, long next) {
        ExportSpec.Bounds bounds = spec.bounds();
        List<String> notes = new ArrayList<>();
        long position = ledger.position().block();
        long floor = ledger.origin().floor();
        long end = bounds.endBlock().orElse(Long.MAX_VALUE);
        long start = bounds.startBlock().orElse(0);
        BlockRange.of(start, Math.min(end, floor - 1))
                .filter(_ -> !RetentionNotes.explainFloor(spec, ledger.origin()))
                .ifPresent(blocks -> notes.add(
                        "Blocks %s will not be exported: the table begins at block %d and continues from its position. A repair with start_block %d loads them."
                                .formatted(blocks, floor, start)));
        if (end <= position) {
            notes.add("No blocks will be exported: the table is already at block %d.".formatted(position));
        } else if (start > next && !bounds.relativeStart()) {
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
