package dev.blockferry.engine.verify;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.Writer;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.LedgerCompatibility;
import dev.blockferry.engine.Retention;
import dev.blockferry.engine.verify.Operation.Progress;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Raises a table's floor past blocks whose rows its user has deleted. It deletes none itself.
 *
 * @param asked the new floor; without it, right after the rows that are gone
 */
record FloorRaise(TableAndSource table, OptionalLong asked) {
    /**
     * Before a repair. Retention by age reads the table's own rows, so it leaves the floor below those that were deleted
     * by hand, and the repair would load them all. Returns whether the table must be read again.
     */
    static boolean pastRowsOutsideTheWindow(TableAndSource table, Scope scope) {
        ExportSpec spec = table.context().spec();
        if (spec.retention().age().isEmpty() || !table.isVouchedFor()) {
            return false;
        }
        Ledger.Origin origin = table.ledger().origin();
        Optional<BlockRange> stored = table.storedBlocks().extent();
        if (stored.isEmpty() || scope.startBlock().orElse(0) >= stored.get().first()) {
            return false;
        }
        OptionalLong floor = table.engine()
                .window(spec, table.chain(), table.layout())
                .pastAbsentRows(
                        Math.max(origin.floor(), origin.startBlock()),
                        stored,
                        Math.min(table.position(), spec.bounds().target(table.chain())));
        if (floor.isEmpty()) {
            return false;
        }
        try {
            new FloorRaise(table, floor).step();
            return true;
        } catch (BlockferryException e) {
            // A table that disagrees with its state is in doubt from its floor on, which must then stay.
            if (e.code() == DestinationError.DESTINATION_STATE_MISMATCH) {
                return false;
            }
            throw e;
        }
    }

    Progress step() {
        Ledger ledger = table.ledger();
        Retention.requireOneNetwork("The table", table.chain().networks());
        LedgerCompatibility.checkRepaired(ledger);
        List<BlockDigest> digests = table.context().target().digests(0);
        long old = ledger.origin().floor();
        Optional<Long> firstStored = table.storedBlocks().list(new BlockRange(old, Long.MAX_VALUE), 1).stream()
                .findFirst();
        long floor = asked.orElseGet(() -> afterDeletedRows(firstStored.orElse(Long.MAX_VALUE), digests));
        if (floor <= old) {
            return done(old);
        }
        if (floor > table.position() + 1) {
            throw refusal(
                    "The table is at block %d, so its floor cannot be block %d.".formatted(table.position(), floor));
        }
        if (firstStored.filter(first -> first < floor).isPresent()) {
            throw refusal(
                    "The table still has rows from block %d on, below block %d, and raising the floor deletes none. Delete them first, or let retention do it."
                            .formatted(firstStored.get(), floor));
        }
        // An export refuses a table that has lost its newest rows, but here they are among those that were meant to go.
        boolean emptied = firstStored.isEmpty() && digests.stream().allMatch(digest -> digest.block() < floor);
        Optional<Writer> claim = table.claim(emptied ? Purpose.REPAIR : Purpose.EXPORT);
        if (claim.isEmpty()) {
            return Progress.again();
        }
        try (Writer writer = claim.get()) {
            table.context()
                    .commitWithoutRows(
                            writer,
                            new Correction.Forget(new BlockRange(old, floor - 1)),
                            ledger.withFloor(floor),
                            List.of());
        }
        return done(floor);
    }

    /** Near the head it stops short of empty blocks, to which a reorg may still give rows. */
    private long afterDeletedRows(long firstStored, List<BlockDigest> digests) {
        Ledger ledger = table.ledger();
        if (firstStored < ledger.horizon()) {
            return firstStored > ledger.origin().startBlock() ? firstStored : 0;
        }
        return digests.stream()
                .mapToLong(BlockDigest::block)
                .filter(block -> block < firstStored)
                .map(block -> block + 1)
                .max()
                .orElse(0);
    }

    private Progress done(long floor) {
        long position = table.position();
        return Progress.done(
                Report.begin(floor, position, position + 1, position).withFloor(new FloorNotes(floor, floor, null)));
    }

    static BlockferryException refusal(String finding) {
        return new BlockferryException(OperationError.FLOOR_REFUSED, finding + " Nothing was changed.");
    }
}
