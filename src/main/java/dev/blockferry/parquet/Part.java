package dev.blockferry.parquet;

import dev.blockferry.columnar.ParquetFile;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.SourceError;
import dev.blockferry.storage.Folder;
import dev.blockferry.storage.StoredFile;
import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A file with the blocks that it speaks for. The hashes go into checkpoints, so how they are made is permanent.
 *
 * @param blocks from cryo's name, or else from the least to the greatest block that has a row
 * @param arrival in milliseconds, by the store's clock
 */
record Part(
        ParquetFile file,
        BlockRange blocks,
        @Nullable CryoName cryo,
        Partition partition,
        long rows,
        long bytes,
        long nameHash,
        long versionHash,
        long arrival) {
    /** Of those that begin together, the longest first. */
    static final Comparator<Part> ORDER = Comparator.comparingLong(Part::first)
            .thenComparingLong(part -> -part.last())
            .thenComparing(Part::name);

    /** Empty for a file that has neither rows nor a range in its name. */
    static Optional<Part> read(Folder folder, StoredFile stored, List<String> blockColumns) {
        ParquetFile file = ParquetFile.read(folder, stored, blockColumns);
        Optional<CryoName> cryo = CryoName.of(stored.name());
        Optional<BlockRange> blocks = cryo.map(CryoName::blocks).or(file::blocks);
        if (blocks.isEmpty()) {
            return Optional.empty();
        }
        BlockRange withRows = file.blocks().orElse(blocks.get());
        if (!blocks.get().contains(withRows.first()) || !blocks.get().contains(withRows.last())) {
            throw new BlockferryException(
                    SourceError.SOURCE_INVALID,
                    folder.location() + "/" + stored.name() + " has rows in blocks " + withRows
                            + ", outside the range in its name. Rename it, or check the block column.");
        }
        return Optional.of(new Part(
                file,
                blocks.get(),
                cryo.orElse(null),
                Partition.of(stored.name()),
                file.rows(),
                file.bytes(),
                hash(stored.name()),
                hash(stored.name() + "\n" + stored.size() + "\n" + stored.version()),
                folder.arrival(stored).toEpochMilli()));
    }

    private static long hash(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(StandardCharsets.UTF_8)).getLeastSignificantBits();
    }

    String name() {
        return file.stored().name();
    }

    long first() {
        return blocks.first();
    }

    long last() {
        return blocks.last();
    }

    /** The part of the range that this file speaks for, which must not be empty. */
    BlockRange within(BlockRange range) {
        return new BlockRange(Math.max(first(), range.first()), Math.min(last(), range.last()));
    }

    /** Whether another file speaks for the first of its blocks. */
    boolean isClipped() {
        return cryo != null && first() > cryo.blocks().first();
    }

    Part from(long block) {
        return new Part(
                file, new BlockRange(block, last()), cryo, partition, rows, bytes, nameHash, versionHash, arrival);
    }
}
