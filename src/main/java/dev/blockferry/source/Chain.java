package dev.blockferry.source;

import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.RowFilter;
import dev.blockferry.rows.RowStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * The canonical chain of a table in one listing. Immutable and thread-safe. Blocks are on the scale of
 * {@code _block_num}, which for a table of several networks is the cumulative watermark.
 *
 * <p>The engine calls these methods once or twice for every microbatch, so none may cost time in proportion to the
 * number of files.
 */
public non-sealed interface Chain extends Snapshot {
    /** Includes {@code Blocks.FIELD}. */
    Schema schema();

    /** Throws for the first of these fields of {@link #schema} that no read can deliver. Does no I/O. */
    default void requireReadable(Schema columns) {}

    /**
     * Whether a field of {@link #schema} can also be read as a wider one. A chain that says so of any can read its fields
     * in any order, and those that it lacks as nulls.
     */
    default boolean canRead(Field own, Field as) {
        return false;
    }

    /** Sorted, never empty. */
    List<String> networks();

    /**
     * The blocks for which this chain is the whole truth: a block in here that yields no rows has none. The engine
     * retires rows on that evidence, so pruned or missing blocks must lie outside.
     */
    BlockRange blocks();

    /** A block before which the chain has no rows, exact where the source has statistics. Empty if it has no rows. */
    OptionalLong firstBlockWithRows();

    @Override
    default Optional<Fault> obstacle() {
        return Optional.empty();
    }

    /** Where the obstacle is only a reorg that the source has not finished writing: the last block of the new fork. */
    default OptionalLong headAfterReorg() {
        return OptionalLong.empty();
    }

    /**
     * False where blocks are only taken to have no rows because no file has any, so that a lost file looks the same.
     */
    default boolean provesAbsence() {
        return true;
    }

    /** Where absence is not proved: the first run of blocks of a range that lie between the files. */
    default Optional<BlockRange> firstHole(BlockRange range) {
        return Optional.empty();
    }

    /** Where absence is not proved: the files that begin in a range, ascending. */
    default List<SourceFile> files(BlockRange range) {
        return List.of();
    }

    /** Whether no file covers a block, which without hashes does not show that it has no rows. */
    default boolean isBetweenFiles(long block) {
        return firstHole(new BlockRange(block, block)).isPresent();
    }

    /** Asks that the next listing look everywhere, because something that this one lacks should be there. */
    default void relist() {}

    /**
     * The last block that has settled so far, at most the head. Empty for a source that cannot tell. May ask the source.
     */
    default OptionalLong lastSettled(Finality finality) {
        return OptionalLong.empty();
    }

    /**
     * Says that a table has rows in these blocks which a read did not deliver. Ask before rows are retired or reported on
     * that evidence, and before blocks whose stored rows will be replaced are read.
     *
     * @return whether any will now be read with a stronger proof, so that the comparison must be made again
     */
    default boolean doubt(Set<Long> blocks) {
        return false;
    }

    /** What a read with this hint would cost, where calls are paid for. May ask the source for samples. */
    default Optional<CallEstimate> estimatedCalls(BlockRange range, RowFilter hint) {
        return Optional.empty();
    }

    /** For any block up to the head, also one below the first block. It is intact in this chain. */
    Checkpoint checkpointAt(long block);

    Verdict check(Checkpoint checkpoint);

    /**
     * For each of these blocks, the first from it on whose hash is known without I/O, which the head's always is. None
     * from a source without hashes.
     */
    default List<Landmark> landmarks(Set<Long> from) {
        return List.of();
    }

    /** An estimate of the decoded size of the rows in the range. */
    long estimatedBytes(BlockRange range);

    /** Where to end a prefix of the range that decodes to about {@code bytes}. At least one block. */
    long cut(BlockRange range, long bytes);

    /**
     * The end of the longest prefix of the range whose files, counted whole, hold at most {@code bytes} of row data.
     * Empty if the first file alone holds more, or if the source cannot tell.
     */
    OptionalLong sparseEnd(BlockRange range, long bytes);

    /**
     * Every row of a range within {@link #blocks}, once, in any order. Several streams may be open at once. A stream
     * that cannot deliver exactly this chain's rows throws rather than end early.
     *
     * @param columns fields of {@link #schema}, in its order, {@code _block_num} among them; others are not read
     */
    RowStream read(BlockRange range, Schema columns, BufferAllocator allocator);

    /** The same, but it may leave out rows that the filter does not want. The caller still has to filter the others. */
    default RowStream read(BlockRange range, Schema columns, BufferAllocator allocator, RowFilter hint) {
        return read(range, columns, allocator);
    }
}
