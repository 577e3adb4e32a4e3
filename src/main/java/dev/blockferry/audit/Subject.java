package dev.blockferry.audit;

import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.Writer;
import dev.blockferry.engine.Admission;
import dev.blockferry.engine.Assignment;
import dev.blockferry.engine.Engine;
import dev.blockferry.engine.ForkFinder;
import dev.blockferry.engine.Ledgers;
import dev.blockferry.engine.SourceReader;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Chain;
import dev.blockferry.source.SourceError;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * A table's ledger and one listing of its source, read in that order so that the listing is not the older of the two.
 *
 * @param isRecorded false for the ledger that adopting the table would give it
 */
record Subject(
        Engine engine, Assignment assignment, Layout layout, SourceReader source, Ledger ledger, boolean isRecorded) {

    /** Empty for a table that is fresh and not being adopted. */
    static Optional<Subject> read(Engine engine, Assignment assignment, OptionalLong adoptThroughBlock) {
        Optional<Ledger> recorded = assignment.target().ledger();
        if (!(assignment.source().snapshot() instanceof Chain chain)) {
            if (recorded.isEmpty() && adoptThroughBlock.isEmpty()) {
                return Optional.empty();
            }
            throw new BlockferryException(
                    SourceError.SOURCE_GAP, "The source has no blocks to compare the table with. Restore its files.");
        }
        Layout layout = Admission.layout(assignment.spec(), chain);
        SourceReader source = engine.reader(chain, layout);
        if (recorded.isPresent()) {
            Admission.check(assignment.spec(), layout, recorded.get());
            return Optional.of(new Subject(engine, assignment, layout, source, recorded.get(), true));
        }
        if (adoptThroughBlock.isEmpty()) {
            // Refuses a table that has rows but no position, which must not pass for an equal one.
            assignment.target().rehearse(layout);
            return Optional.empty();
        }
        long block = adoptThroughBlock.getAsLong();
        requireHead(chain, block);
        Ledger adopted = Ledgers.fresh(assignment.spec(), layout, chain, block, engine.newDigestKey());
        return Optional.of(new Subject(engine, assignment, layout, source, adopted.withWritten(block), false));
    }

    static void requireHead(Chain chain, long block) {
        if (chain.blocks().last() < block) {
            throw new BlockferryException(
                    SourceError.SOURCE_GAP,
                    "The table is at block %d, but the source only reaches block %d. Waiting for the source."
                            .formatted(block, chain.blocks().last()));
        }
    }

    Chain chain() {
        return source.chain();
    }

    long position() {
        return ledger.position().block();
    }

    BlockRange firstPiece(long first, long last) {
        return source.firstPiece(
                new BlockRange(first, last), assignment.traits().microbatchBytes());
    }

    List<BlockTally> compare(BlockRange piece, Consumer<VectorSchemaRoot> observer) {
        List<BlockRange> replaced = ledger.origin().policy() == ReorgPolicy.APPEND
                        && ledger.totals().reorgs() > 0
                ? assignment.target().reorgs(0).stream()
                        .map(LoggedReorg::replacedBlocks)
                        .filter(piece::overlaps)
                        .toList()
                : List.of();
        return new Comparison(source, assignment.target().rows(layout), engine.loaders())
                .of(piece, block -> replaced.stream().anyMatch(range -> range.contains(block)), observer);
    }

    ForkFinder.Finding findFork() {
        return isRecorded
                ? ForkFinder.find(
                        source,
                        ledger,
                        assignment.target(),
                        assignment.spec().bounds().maxReorgDepth())
                : new ForkFinder.Unchanged(ledger.checkpoints());
    }

    /** Empty if the ledger has moved since it was read, so that what was planned from it is void. */
    Optional<Writer> claim() {
        Writer writer = isRecorded ? assignment.claim(layout) : assignment.underLease(table -> table.adopt(layout));
        if (isRecorded && !writer.ledger().equals(Optional.of(ledger))) {
            writer.close();
            return Optional.empty();
        }
        return Optional.of(writer);
    }
}
