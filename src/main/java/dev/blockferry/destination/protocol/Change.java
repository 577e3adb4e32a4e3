package dev.blockferry.destination.protocol;

import dev.blockferry.destination.Correction;
import dev.blockferry.destination.Membership;
import dev.blockferry.rows.BlockRange;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row of {@code blockferry_changes}: blocks whose rows a reader may have seen, and must read again. It is written
 * under the table's lock, so that a table's ids ascend in the order of its commits, and is never removed.
 *
 * @param lastBlock null for all to the end
 */
public record Change(Kind kind, long firstBlock, @Nullable Long lastBlock) {
    public static final Change RESET = new Change(Kind.RESET, 0, null);
    public static final Change REBUILD = new Change(Kind.REBUILD, 0, null);

    public enum Kind {
        REORG,
        REPAIR,
        RESET,
        REBUILD,
        RETENTION;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A reorg counts even if it retires no row, since the new fork's rows arrive below a position that was seen. */
    public static Optional<Change> ofCommit(Correction correction, boolean wroteRows, Membership membership) {
        Optional<Change> change = switch (correction) {
            case Correction.None _ -> Optional.empty();
            case Correction.Reorg reorg -> Optional.of(new Change(Kind.REORG, reorg.forkBlock(), null));
            case Correction.Erase(BlockRange blocks) -> repair(blocks);
            case Correction.Trim trim -> repair(trim.blocks());
            case Correction.Redigest(BlockRange blocks) -> wroteRows ? repair(blocks) : Optional.empty();
            case Correction.Expire(BlockRange blocks) -> retention(blocks);
            case Correction.Forget(BlockRange blocks) -> retention(blocks);
        };
        return change.filter(_ -> hasReaders(membership));
    }

    /** A position that was deleted by hand is a reset to readers: the table begins again, or is adopted. */
    public static Optional<Change> ofClaim(boolean hasPosition, boolean hasLedger, Membership membership) {
        return Optional.of(RESET).filter(_ -> hasLedger && !hasPosition && hasReaders(membership));
    }

    /** A table that has never had a commit, or none since its last reset, has nothing to take back. */
    public static Optional<Change> ofReset(boolean hasPosition, boolean hasLedger, boolean hasRows) {
        return Optional.of(RESET).filter(_ -> hasPosition || hasLedger || hasRows);
    }

    private static boolean hasReaders(Membership membership) {
        return !(membership instanceof Membership.Shadow);
    }

    private static Optional<Change> repair(BlockRange blocks) {
        return Optional.of(
                new Change(Kind.REPAIR, blocks.first(), blocks.last() == Long.MAX_VALUE ? null : blocks.last()));
    }

    private static Optional<Change> retention(BlockRange blocks) {
        return Optional.of(new Change(Kind.RETENTION, blocks.first(), blocks.last()));
    }
}
