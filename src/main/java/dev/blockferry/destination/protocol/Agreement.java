package dev.blockferry.destination.protocol;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.error.BlockferryException;
import java.util.Optional;

/** Whether a table and its state agree. Each refusal names the way out. */
public final class Agreement {
    private static final String AFRESH =
            " To start afresh, reset the table, or drop it and delete its rows from amp_export_state.";

    private Agreement() {}

    /**
     * What a destination finds of one table. A fact that takes a query is asked for only when the decision needs it.
     *
     * @param <E> what a query throws
     */
    public interface Facts<E extends Exception> {
        /** For messages. */
        String name();

        boolean exists();

        /** Whether {@code amp_export_state} has one. Users delete it to say that the rest of the state is void. */
        boolean hasPosition();

        /** Empty without a position. */
        Optional<Ledger> ledger();

        /** Whether the table that holds the digests exists. */
        boolean hasDigests();

        boolean hasBlockColumn() throws E;

        boolean hasRows() throws E;

        /** Whether the rows are known to be from an export's commits. */
        boolean wasExported() throws E;

        Newest newestRows(ReorgPolicy policy) throws E;
    }

    /**
     * Users may delete old rows, so only the newest must be there.
     *
     * @param lost whether the last commit left rows in the newest block with a digest, and none is left from there on
     * @param lastBlock the highest with a row that is not retired, or -1
     */
    public record Newest(boolean lost, long lastBlock) {}

    /** Refuses a table and state that disagree in a way that the purpose does not allow. */
    public static <E extends Exception> void require(Facts<E> table, Purpose purpose) throws E {
        Optional<Ledger> ledger = ledger(table);
        if (!table.exists() && (ledger.isPresent() || purpose == Purpose.ADOPTION)) {
            throw missing(table);
        }
        if (purpose == Purpose.ADOPTION) {
            if (ledger.isPresent()) {
                throw mismatch(
                        table,
                        "already has a position, so there is nothing to adopt. An ordinary export continues it.");
            }
        } else if (ledger.isEmpty()) {
            requireEmpty(table);
        } else if (!table.hasBlockColumn()) {
            throw mismatch(
                    table,
                    "has a position, but is not the table that was exported: it has no _block_num. Choose another target_name.");
        } else if (purpose != Purpose.REPAIR) {
            requireConsistent(table, ledger.get());
        }
    }

    /** Empty for a fresh table. Refuses a position whose ledger is gone. */
    public static Optional<Ledger> ledger(Facts<?> table) {
        Optional<Ledger> ledger = table.ledger();
        if (table.hasPosition() && ledger.isEmpty()) {
            throw mismatch(table, "has a position, but the rest of its state is gone." + AFRESH);
        }
        return ledger;
    }

    /** Refuses to let a reset delete rows that no export wrote. Returns whether there are any rows. */
    public static <E extends Exception> boolean requireResettable(Facts<E> table) throws E {
        boolean hasRows = table.hasRows();
        if (hasRows && !table.wasExported()) {
            throw new BlockferryException(
                    DestinationError.DESTINATION_TABLE_OWNED,
                    "Table %s has rows that Blockferry did not write, or has lost the mark that says it did, so the reset left it alone. If they can go, delete them yourself."
                            .formatted(table.name()));
        }
        return hasRows;
    }

    /** For work that needs a table which does not exist. */
    public static BlockferryException missing(Facts<?> table) {
        return mismatch(
                table,
                table.hasPosition()
                        ? "has a position, but has been dropped or is hidden from the role." + AFRESH
                        : "does not exist, or is hidden from the role. An ordinary export creates it.");
    }

    public static BlockferryException withoutBlocks(String table) {
        return new BlockferryException(
                DestinationError.SCHEMA_MISMATCH,
                table
                        + " has no column _block_num, so it is not an export of this source. Choose another target_name.");
    }

    private static <E extends Exception> void requireEmpty(Facts<E> table) throws E {
        if (table.hasRows()) {
            throw mismatch(
                    table,
                    table.wasExported()
                            ? "has rows, but no position in amp_export_state. Adopt the table to keep them (adopt_through_block), or reset it to discard them."
                            : "has rows that Blockferry did not write. Choose another target_name or, if they are rows of this source, adopt the table (adopt_through_block).");
        }
    }

    private static <E extends Exception> void requireConsistent(Facts<E> table, Ledger ledger) throws E {
        if (!table.hasDigests()) {
            throw mismatch(
                    table,
                    "has lost the table of its digests, which find reorgs. Restore that, or repair the table, and start the job again.");
        }
        Newest newest = table.newestRows(ledger.origin().policy());
        if (newest.lost()) {
            throw mismatch(
                    table,
                    "is empty or has lost its newest rows, though its state says that rows were written up to block %d. It was truncated, is unlogged, or was restored from an older backup than its state. Repair it to load the rows again, or reset it, and start the job again."
                            .formatted(ledger.position().block()));
        }
        // A reorg may take the position below a raised floor while expired rows are still being dropped.
        boolean expired = ledger.origin().hasRaisedFloor()
                && newest.lastBlock() < ledger.origin().floor();
        if (newest.lastBlock() > ledger.lastBlockAllowed() && !expired) {
            throw mismatch(
                    table,
                    "has rows up to block %d, past its position, block %d. Its state was restored from an older backup than its rows, or something else wrote them. Repair it to drop them, and start the job again."
                            .formatted(newest.lastBlock(), ledger.position().block()));
        }
    }

    private static BlockferryException mismatch(Facts<?> table, String finding) {
        return new BlockferryException(
                DestinationError.DESTINATION_STATE_MISMATCH, "Table " + table.name() + " " + finding);
    }
}
