package dev.blockferry.destination.protocol;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.Correction;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.rows.BlockRange;
import java.util.List;
import java.util.Optional;

/**
 * What a commit must do for a correction, before it adds the load's own rows and digests.
 *
 * @param droppedDigests the blocks whose digests go
 * @param loggedReorg is logged with the number of rows that were retired
 */
public record Effects(
        Retirement retirement, Optional<BlockRange> droppedDigests, Optional<Correction.Reorg> loggedReorg) {

    /** What happens to live rows. Those that are flagged already stay as they are, until they expire. */
    public sealed interface Retirement {}

    public record Keep() implements Retirement {}

    public record Delete(BlockRange blocks) implements Retirement {}

    /** Sets {@code _deleted_at}. */
    public record Flag(BlockRange blocks) implements Retirement {}

    public record DeleteCopies(Correction.Trim trim) implements Retirement {}

    /** Removes flagged rows too. They are below the floor, so they may stay visible for a moment after the commit. */
    public record Expire(BlockRange blocks) implements Retirement {}

    /** Whether a commit leaves rows in the newest block that has a digest, which the state records. */
    public enum NewestRows {
        WRITTEN,
        UNCHANGED,
        /** The table must be asked: users may have deleted all the rows that the commit did not write. */
        UNKNOWN
    }

    public static Effects of(Correction correction, ReorgPolicy policy) {
        return switch (correction) {
            case Correction.None _ -> new Effects(new Keep(), Optional.empty(), Optional.empty());
            case Correction.Redigest(BlockRange blocks) -> within(new Keep(), blocks);
            case Correction.Erase(BlockRange blocks) -> within(new Delete(blocks), blocks);
            case Correction.Trim trim -> within(new DeleteCopies(trim), trim.blocks());
            case Correction.Expire(BlockRange blocks) -> within(new Expire(blocks), blocks);
            case Correction.Forget(BlockRange blocks) -> within(new Keep(), blocks);
            case Correction.Reorg reorg -> {
                BlockRange blocks = new BlockRange(reorg.forkBlock(), Long.MAX_VALUE);
                Retirement retirement = switch (policy) {
                    case REPLACE -> new Delete(blocks);
                    case SOFT_DELETE -> new Flag(blocks);
                    case APPEND -> new Keep();
                };
                yield new Effects(retirement, Optional.of(blocks), Optional.of(reorg));
            }
        };
    }

    public NewestRows newestRows(boolean wroteRows, List<BlockDigest> added) {
        if (droppedDigests.isPresent() || (!wroteRows && !added.isEmpty())) {
            return NewestRows.UNKNOWN;
        }
        return wroteRows ? NewestRows.WRITTEN : NewestRows.UNCHANGED;
    }

    private static Effects within(Retirement retirement, BlockRange blocks) {
        return new Effects(retirement, Optional.of(blocks), Optional.empty());
    }
}
