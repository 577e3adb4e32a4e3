package dev.blockferry.columnar;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.storage.Folder;
import dev.blockferry.storage.StoredFile;
import dev.hardwood.internal.EncryptedParquetException;
import dev.hardwood.internal.thrift.FileMetaDataReader;
import dev.hardwood.metadata.FileMetaData;
import dev.hardwood.metadata.Statistics;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A whole footer. It is large, so callers take what they need from it and keep the {@link ParquetFile}. */
public final class ParquetFooter {
    private static final int MAGIC = 0x31524150;
    private static final int ENCRYPTED_MAGIC = 0x45524150;
    private static final int TRAILER_BYTES = 8;
    private static final int USUAL_FOOTER_BYTES = 32 << 10;
    private static final int MAX_FOOTER_BYTES = 64 << 20;
    private static final BlockRange ANY_BLOCK = new BlockRange(0, Long.MAX_VALUE);

    private final Folder folder;
    private final StoredFile stored;
    private final FileMetaData footer;

    private ParquetFooter(Folder folder, StoredFile stored, FileMetaData footer) {
        this.folder = folder;
        this.stored = stored;
        this.footer = footer;
    }

    /** Throws {@code SOURCE_FILE_UNREADABLE} for a file that is damaged or not yet whole. */
    public static ParquetFooter read(Folder folder, StoredFile stored) {
        var file = new FileBytes(folder, stored);
        try (file) {
            return new ParquetFooter(folder, stored, parse(file));
        } catch (EncryptedParquetException e) {
            throw file.unsupported("is encrypted. Write it without Parquet encryption.");
        } catch (IOException | RuntimeException e) {
            throw file.failure(e);
        }
    }

    private static FileMetaData parse(FileBytes file) throws IOException {
        long size = file.size();
        if (size < Integer.BYTES + TRAILER_BYTES) {
            throw new IOException("it is too short to be Parquet");
        }
        file.preload(new Span(Math.max(0, size - USUAL_FOOTER_BYTES), size));
        ByteBuffer trailer = file.read(new Span(size - TRAILER_BYTES, size)).order(ByteOrder.LITTLE_ENDIAN);
        int length = trailer.getInt();
        int magic = trailer.getInt();
        if (magic == ENCRYPTED_MAGIC) {
            throw new EncryptedParquetException();
        }
        if (magic != MAGIC || length <= 0 || length > size - TRAILER_BYTES) {
            throw new IOException("it does not end with a Parquet footer");
        }
        if (length > MAX_FOOTER_BYTES) {
            throw file.unsupported(
                    "has a footer of more than " + (MAX_FOOTER_BYTES >> 20) + " MiB. Write it with fewer row groups.");
        }
        ByteBuffer bytes = file.read(new Span(size - TRAILER_BYTES - length, size - TRAILER_BYTES));
        var thrift = new BoundedThrift(bytes);
        FileMetaData footer = FileMetaDataReader.read(thrift);
        long rows =
                footer.rowGroups().stream().mapToLong(group -> group.numRows()).sum();
        if (rows != footer.numRows()) {
            throw new IOException("its row groups do not add up to its rows");
        }
        return footer;
    }

    public Map<String, String> keyValues() {
        return footer.keyValueMetadata();
    }

    /**
     * Where statistics are absent, this reads the block column.
     *
     * @param blockColumns the first of these that the file has is its block column
     */
    public ParquetFile summarize(List<String> blockColumns) {
        var file = new FileBytes(folder, stored);
        try (file) {
            FileSchema schema = FileSchema.of(footer, blockColumns, file);
            List<List<Chunk>> layout = layout();
            List<RowGroup> groups = new ArrayList<>();
            for (var group : footer.rowGroups()) {
                if (group.numRows() > 0) {
                    groups.add(summarize(file, schema, group, layout.get(groups.size())));
                }
            }
            return new ParquetFile(folder, stored, schema, groups, layout);
        } catch (IOException | RuntimeException e) {
            throw file.failure(e);
        }
    }

    /** The column chunks of each row group that has rows. */
    List<List<Chunk>> layout() {
        return footer.rowGroups().stream()
                .filter(group -> group.numRows() > 0)
                .map(group -> group.columns().stream().map(Chunk::of).toList())
                .toList();
    }

    private static RowGroup summarize(
            FileBytes file, FileSchema schema, dev.hardwood.metadata.RowGroup group, List<Chunk> chunks)
            throws IOException {
        if (chunks.size() != schema.leaves().size()) {
            throw new IOException("a row group does not have the schema's columns");
        }
        long bytes = 0;
        for (Leaf leaf : schema.leaves()) {
            Chunk chunk = chunks.get(leaf.chunk());
            Statistics statistics = group.columns().get(leaf.chunk()).metaData().statistics();
            long nulls = statistics == null || statistics.nullCount() == null ? 0 : statistics.nullCount();
            // Dictionaries hide the size of values, which for fixed widths can be worked out.
            long plain = (chunk.entries() - nulls) * (leaf.width() == Leaf.VARIABLE ? Long.BYTES : leaf.width());
            bytes += Math.max(chunk.uncompressedBytes(), plain);
        }
        Statistics blocks =
                group.columns().get(schema.blockLeaf().chunk()).metaData().statistics();
        // The old fields compare as signed, which is right whenever neither bound has its top bit set.
        Optional<BlockRange> stated = Optional.ofNullable(blocks)
                .filter(s -> s.nullCount() == null || s.nullCount() == 0)
                .flatMap(s -> BlockNumbers.bounds(schema.blockLeaf(), s.minValue(), s.maxValue())
                        .filter(range -> !s.isMinMaxDeprecated() || range.last() <= Integer.MAX_VALUE));
        return new RowGroup(
                group.numRows(),
                bytes,
                stated.isPresent()
                        ? stated.get()
                        : scan(new GroupPages(file, schema, chunks, group.numRows()), group.numRows()));
    }

    private static BlockRange scan(GroupPages pages, long rows) throws IOException {
        BlockNumbers blocks = pages.blockNumbers(new Span(0, rows), ANY_BLOCK);
        long min = Long.MAX_VALUE;
        long max = 0;
        while (blocks.advance()) {
            for (int i = 0; i < blocks.count(); i++) {
                min = Math.min(min, blocks.get(i));
                max = Math.max(max, blocks.get(i));
            }
        }
        blocks.expectEnd();
        return new BlockRange(min, max);
    }
}
