package dev.blockferry.engine.verify;

import dev.blockferry.destination.AuditNotes;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.FileChanges;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Load;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.destination.Writer;
import dev.blockferry.engine.BlockTally;
import dev.blockferry.engine.CatchUp;
import dev.blockferry.engine.Comparison;
import dev.blockferry.engine.Difference;
import dev.blockferry.engine.EarlierRows;
import dev.blockferry.engine.ForkMarks;
import dev.blockferry.engine.Loaded;
import dev.blockferry.engine.Reconciler;
import dev.blockferry.engine.Replay;
import dev.blockferry.engine.Transfer;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * A repair's claim on a table, for one step. If the table is one that its export would refuse, every commit records
 * from which block on it is in doubt, since the repair's own writes remove what the refusal rests on.
 */
final class RepairWriter implements AutoCloseable {
    private final TableAndSource table;
    private final Writer writer;
    private final boolean foundOutOfStep;
    private Ledger ledger;

    /** @param keepsHistory whether only single rows may be deleted, since those of replaced blocks cannot be written again */
    private record Damage(List<BlockTally> tallies, boolean keepsHistory) {
        BlockRange blocks() {
            return new BlockRange(tallies.getFirst().block(), tallies.getLast().block());
        }

        Map<Long, Integer> keep() {
            Map<Long, Integer> keep = new HashMap<>();
            tallies.forEach(tally -> keep.putAll(tally.trim()));
            return keep;
        }
    }

    private RepairWriter(TableAndSource table, Writer writer, OptionalLong doubt, boolean outOfStep) {
        this.table = table;
        this.writer = writer;
        AuditNotes recorded = table.ledger().notes();
        AuditNotes notes = doubt.isPresent() ? recorded.withUnchecked(doubt.getAsLong()) : recorded;
        ledger = table.ledger().withNotes(notes);
        foundOutOfStep = outOfStep && !notes.equals(recorded);
    }

    /**
     * Empty if the ledger has moved since it was read.
     *
     * @param doubt the first block that the source no longer vouches for, if the export could not go on from there
     */
    static Optional<RepairWriter> claim(TableAndSource table, OptionalLong doubt) {
        try {
            return table.claim(Purpose.EXPORT).map(writer -> new RepairWriter(table, writer, doubt, false));
        } catch (BlockferryException e) {
            if (e.code() != DestinationError.DESTINATION_STATE_MISMATCH) {
                throw e;
            }
            OptionalLong everything = OptionalLong.of(table.ledger().origin().coveredFrom());
            return table.claim(Purpose.REPAIR).map(writer -> new RepairWriter(table, writer, everything, true));
        }
    }

    /** Whether this claim was the first to find that the table and its state disagree. */
    boolean foundOutOfStep() {
        return foundOutOfStep;
    }

    /**
     * Rewrites each run of blocks that differ in a transaction of its own, and then reads them back.
     *
     * @param wanted gives a fresh tally the form that it has among these
     */
    void fix(Comparison comparison, List<BlockTally> tallies, UnaryOperator<BlockTally> wanted) {
        Set<Long> differing = blocksOf(tallies, BlockTally::differs);
        List<BlockTally> after = rewriteAndCompare(comparison, tallies, differing, wanted);
        Set<Long> left = blocksOf(after, tally -> differing.contains(tally.block()) && tally.differs());
        // Blocks that had no rows to lose were loaded without proof, so the fault may be a short reply's.
        if (!left.isEmpty()
                && blocksOf(tallies, tally -> tally.storedRows() == 0).containsAll(left)
                && writer.isCurrent()) {
            table.chain().doubt(left);
            after = rewriteAndCompare(comparison, after, left, wanted);
        }
        requireFixed(after.stream()
                .filter(tally -> left.contains(tally.block()) && tally.differs())
                .map(BlockTally::difference)
                .findFirst());
    }

    /** Returns fresh tallies from the first of the blocks to the last. */
    private List<BlockTally> rewriteAndCompare(
            Comparison comparison, List<BlockTally> tallies, Set<Long> blocks, UnaryOperator<BlockTally> wanted) {
        damages(tallies, blocks).forEach(damage -> rewrite(comparison.stored(), damage));
        BlockRange span = new BlockRange(Collections.min(blocks), Collections.max(blocks));
        return comparison.of(span, _ -> {}).stream().map(wanted).toList();
    }

    private static Set<Long> blocksOf(List<BlockTally> tallies, Predicate<BlockTally> wanted) {
        return tallies.stream().filter(wanted).map(BlockTally::block).collect(Collectors.toSet());
    }

    private void requireFixed(Optional<Difference> left) {
        if (left.isPresent() && !writer.isCurrent()) {
            throw new BlockferryException(
                    DestinationError.DESTINATION_FENCED,
                    "Another writer claimed the table during the repair, which looks again.");
        }
        if (left.isPresent()) {
            throw new BlockferryException(
                    OperationError.REPAIR_INEFFECTIVE,
                    "Block %d was written again and still differs (%s). A trigger, rule or policy on the table changes, adds or hides rows. Remove it, and repair again."
                            .formatted(left.get().startBlock(), left.get().counts()));
        }
    }

    void recordDoubt() {
        table.context().commitWithoutRows(writer, Correction.NONE, ledger, List.of());
    }

    void erase(BlockRange blocks) {
        table.context().commitWithoutRows(writer, new Correction.Erase(blocks), ledger, List.of());
    }

    /** Removes copies and loads nothing. */
    void trim(KeptCopies copies) {
        Damage damage = new Damage(copies.tallies(), true);
        table.context()
                .commitWithoutRows(
                        writer,
                        new Correction.Trim(damage.blocks(), copies.stored(), damage.keep()),
                        ledger,
                        List.of());
        Scope trimmed = new Scope(
                OptionalLong.of(damage.blocks().first()),
                OptionalLong.of(damage.blocks().last()),
                OptionalLong.empty());
        requireFixed(KeptCopies.find(table, trimmed).map(KeptCopies::difference));
    }

    /** Takes the table a microbatch towards {@code goal} as its export would, unless it has turned out to be in doubt. */
    void follow(Reconciler.Resume from, long goal) {
        if (foundOutOfStep) {
            recordDoubt();
        } else {
            CatchUp.step(table.engine(), table.context(), table.source(), writer, from, goal);
        }
    }

    /** Records a ledger that vouches for the listing, with the listing's digests, unless it has turned out to be in doubt. */
    void settle(Ledger settled) {
        if (foundOutOfStep) {
            recordDoubt();
            return;
        }
        long first = table.chain().blocks().first();
        table.context()
                .commitWithoutRows(
                        writer,
                        new Correction.Redigest(new BlockRange(first, Long.MAX_VALUE)),
                        ForkMarks.renew(settled, table.chain()),
                        table.source().recentDigests(settled, table.storedBlocks()));
    }

    @Override
    public void close() {
        writer.close();
    }

    private static List<Damage> damages(List<BlockTally> tallies, Set<Long> blocks) {
        List<Damage> damages = new ArrayList<>();
        Damage open = null;
        long rows = 0;
        for (BlockTally tally : tallies) {
            if (!blocks.contains(tally.block())) {
                open = null;
                continue;
            }
            if (open == null
                    || open.keepsHistory != tally.keepsHistory()
                    || (open.keepsHistory && rows >= Comparison.MOST_PAIRED_ROWS)) {
                open = new Damage(new ArrayList<>(), tally.keepsHistory());
                damages.add(open);
                rows = 0;
            }
            open.tallies.add(tally);
            rows += tally.storedRows();
        }
        return damages;
    }

    private void rewrite(StoredRows stored, Damage damage) {
        // What is read now takes the place of the stored rows, so a short reply would lose good ones.
        table.chain().doubt(blocksOf(damage.tallies, tally -> tally.storedRows() > 0));
        BlockRange blocks = damage.blocks();
        Optional<Replay> replay = Optional.empty();
        Correction correction = new Correction.Erase(blocks);
        if (damage.keepsHistory) {
            Map<Long, Integer> keep = damage.keep();
            if (!table.chain().provesAbsence()) {
                // A block keeps the rows of a pruned file, but not those that are about to come again with more
                // columns.
                new EarlierRows(stored, blocks, ledger.notes().addedColumns())
                        .outdated(table.source(), blocks)
                        .forEach(fingerprint -> keep.put(fingerprint, 0));
            }
            replay = Optional.of(new Replay(stored, blocks, List.of()));
            correction = keep.isEmpty() ? new Correction.Redigest(blocks) : new Correction.Trim(blocks, stored, keep);
        }
        Transfer transfer = new Transfer(table.source(), blocks, ledger.origin().digestKey(), ledger.horizon(), replay);
        try (Load load = writer.begin(correction)) {
            Loaded loaded = transfer.into(load);
            ledger = ledger.withWritten(blocks.last()).withNotes(ledger.notes().withCopies(loaded.mostCopies()));
            table.context().commit(load, ledger, loaded.digests(), FileChanges.NONE);
        }
    }
}
