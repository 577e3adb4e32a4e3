package dev.blockferry.engine;

import com.google.common.base.Suppliers;
import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import dev.blockferry.destination.AuditNotes;
import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.rows.BlockRange;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.arrow.vector.types.pojo.Schema;

/** Finds the blocks in which a table differs from a listing. It compares only as far as it is asked, and each block once. */
final class ChangedBlocks {
    private final SourceReader source;
    private final Ledger ledger;
    private final TargetTable target;
    private final Predicate<BlockTally> isLoss;
    private final Supplier<StoredBlocks> stored;
    private final Supplier<Long> firstStored;
    private final Supplier<ReplacedBlocks> replaced;
    private final Supplier<NavigableMap<Long, BlockDigest>> digests;
    private final Supplier<Boolean> hasRowsAboveHead;
    private final Map<Set<String>, Comparison> comparisons = new HashMap<>();

    /** By first block, the end of each run that may be asked about, so that a piece can serve many small files. */
    private final NavigableMap<Long, Long> runEnds = new TreeMap<>();

    private final RangeSet<Long> compared = TreeRangeSet.create();
    private final NavigableMap<Long, Change> changes = new TreeMap<>();

    /**
     * Neither is set where the table only has too many copies.
     *
     * @param gained whether the source has rows that the table lacks
     * @param lost whether the table has rows that the source lacks
     */
    record Change(long block, boolean gained, boolean lost) {}

    ChangedBlocks(
            SourceReader source,
            Ledger ledger,
            TargetTable target,
            List<BlockRange> runs,
            Predicate<BlockTally> isLoss) {
        this.isLoss = isLoss;
        this.source = source;
        this.ledger = ledger;
        this.target = target;
        stored = Suppliers.memoize(() -> target.blocks(source.layout().policy()));
        firstStored = Suppliers.memoize(
                () -> stored.get().extent().map(BlockRange::first).orElse(Long.MAX_VALUE));
        replaced = Suppliers.memoize(() -> ReplacedBlocks.of(target, ledger));
        digests = Suppliers.memoize(
                () -> new TreeMap<>(Maps.uniqueIndex(target.digests(ledger.horizon()), BlockDigest::block)));
        hasRowsAboveHead = Suppliers.memoize(
                () -> firstStoredIn(aboveHead(source.chain().blocks().last() + 1, Long.MAX_VALUE))
                        .isPresent());
        runs.forEach(run -> runEnds.put(run.first(), run.last()));
    }

    /** The table's lowest block with rows. Its users may have deleted those before. */
    long firstStored() {
        return firstStored.get();
    }

    boolean hasStoredRows(long block) {
        return firstStoredIn(BlockRange.of(block, block)).isPresent();
    }

    /** Among the blocks of the range that the listing and the position both reach. */
    Optional<Change> first(BlockRange range, Predicate<Change> wanted) {
        long last = Math.min(range.last(), lastComparable());
        for (long from = Math.max(range.first(), source.chain().blocks().first()); from <= last; ) {
            long end = Math.min(last, compareFrom(from, last));
            Optional<Change> found = changes.subMap(from, true, end, true).values().stream()
                    .filter(wanted)
                    .findFirst();
            if (found.isPresent()) {
                return found;
            }
            from = end + 1;
        }
        return Optional.empty();
    }

    /** The first block in which the table has rows that the source lacks, also above the source's head. */
    OptionalLong firstLoss(BlockRange range, LongPredicate counts) {
        Optional<Change> found = first(range, change -> change.lost() && counts.test(change.block()));
        if (found.isPresent()) {
            return OptionalLong.of(found.get().block());
        }
        return firstStoredIn(aboveHead(range.first(), range.last()).filter(_ -> hasRowsAboveHead.get()));
    }

    /** Or -1. */
    long lastLoss(BlockRange range) {
        first(range, _ -> false);
        return changes.subMap(range.first(), true, range.last(), true).reversed().values().stream()
                .filter(Change::lost)
                .mapToLong(Change::block)
                .findFirst()
                .orElse(-1);
    }

    private long lastComparable() {
        return Math.min(ledger.position().block(), source.chain().blocks().last());
    }

    private Optional<BlockRange> aboveHead(long first, long last) {
        return BlockRange.of(
                Math.max(first, source.chain().blocks().last() + 1),
                Math.min(last, ledger.position().block()));
    }

    private OptionalLong firstStoredIn(Optional<BlockRange> range) {
        return range.stream()
                .flatMap(blocks -> stored.get().list(blocks, 1).stream())
                .mapToLong(Long::longValue)
                .findFirst();
    }

    /** Returns the block up to which everything from the given one is compared. */
    private long compareFrom(long first, long needed) {
        Range<Long> done = compared.rangeContaining(first);
        if (done != null) {
            return done.upperEndpoint() - 1;
        }
        Map.Entry<Long, Long> run = runEnds.floorEntry(first);
        long last = Math.min(lastComparable(), run == null ? needed : Math.max(needed, run.getValue()));
        // Old rows have nulls in the columns that came later, until a repair fills them in.
        Set<String> leftOut = new HashSet<>();
        for (AuditNotes.AddedColumns added : ledger.notes().addedColumns()) {
            if (added.throughBlock() >= first) {
                leftOut.addAll(added.names());
                last = Math.min(last, added.throughBlock());
            }
        }
        Comparison comparison = comparisons.computeIfAbsent(leftOut, this::comparisonWithout);
        BlockRange piece = comparison
                .source()
                .firstPiece(target.lockablePart(new BlockRange(first, last)), SourceReader.SCAN_BYTES, stored);
        boolean digested = leftOut.isEmpty() && piece.last() >= ledger.horizon();
        Digester digester = new Digester(ledger.origin().digestKey(), piece, ledger.horizon(), ReorgPolicy.REPLACE);
        for (BlockTally tally : comparison.of(piece, digested ? digester::add : _ -> {})) {
            if (tally.differs()) {
                changes.put(tally.block(), new Change(tally.block(), tally.lacksRows(), isLoss.test(tally)));
            }
        }
        if (digested) {
            addReturnedForks(piece, digester.digests());
        }
        compared.add(Range.closedOpen(piece.first(), piece.last() + 1));
        return piece.last();
    }

    /** Under {@code append} the table keeps the rows of every fork, so only digests show that an earlier one is back. */
    private void addReturnedForks(BlockRange piece, List<BlockDigest> found) {
        if (ledger.origin().policy() != ReorgPolicy.APPEND) {
            return;
        }
        Map<Long, BlockDigest> then = digests.get().subMap(piece.first(), true, piece.last(), true);
        for (BlockDigest now : found) {
            if (now.block() >= ledger.horizon()
                    && replaced.get().contains(now.block())
                    && !now.equals(then.get(now.block()))) {
                changes.merge(
                        now.block(),
                        new Change(now.block(), true, false),
                        (known, _) -> new Change(known.block(), true, known.lost()));
            }
        }
    }

    private Comparison comparisonWithout(Set<String> columns) {
        SourceReader reader = source.narrowedTo(new Schema(source.layout().schema().getFields().stream()
                .filter(field -> !columns.contains(field.getName()))
                .toList()));
        return new Comparison(
                reader,
                target.rows(reader.layout()),
                replaced.get(),
                columns.isEmpty() ? ledger.notes() : ledger.notes().withoutAddedColumns());
    }
}
