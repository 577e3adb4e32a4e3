package dev.blockferry.parquet;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.RowStream;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.SourceError;
import dev.blockferry.source.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.types.pojo.Schema;

/**
 * One listing of a table. Cryo's files each hold all rows of the range in their name, so one file is chosen for each
 * block and the chain ends at a gap. Other files add up, and blocks between them are taken to have no rows.
 *
 * @param relist called when a read finds that the listing is out of date
 */
record ParquetChain(
        String location,
        String network,
        TableColumns columns,
        Parts parts,
        BlockRange blocks,
        OptionalLong firstBlockWithRows,
        Optional<Fault> obstacle,
        Runnable relist)
        implements Chain {
    /** Only cryo's names tell the network. */
    static final String UNNAMED_NETWORK = "default";

    static ParquetChain of(String location, NavigableSet<Part> files, Runnable relist) {
        requireOneSeries(location, files);
        CryoName cryo = files.first().cryo();
        List<Part> chosen = new ArrayList<>();
        Optional<Fault> gap = Optional.empty();
        long head = files.first().last();
        long reach = files.first().first() - 1;
        for (Part part : files) {
            if (cryo == null) {
                chosen.add(part);
            } else if (part.last() > reach) {
                chosen.add(part.first() > reach ? part : part.from(reach + 1));
                if (part.first() > reach + 1 && gap.isEmpty()) {
                    gap = Optional.of(gap(location, new BlockRange(reach + 1, part.first() - 1)));
                }
            }
            reach = Math.max(reach, part.last());
            head = gap.isEmpty() ? reach : head;
        }
        BlockRange blocks = new BlockRange(files.first().first(), head);
        return new ParquetChain(
                location,
                cryo == null ? UNNAMED_NETWORK : cryo.network(),
                TableColumns.of(location, files),
                new Parts(chosen),
                blocks,
                chosen.stream()
                        .flatMap(part -> part.file().blocks().stream())
                        .mapToLong(BlockRange::first)
                        .filter(blocks::contains)
                        .findFirst(),
                gap,
                relist);
    }

    private static void requireOneSeries(String location, NavigableSet<Part> files) {
        CryoName expected = files.first().cryo();
        for (Part part : files) {
            CryoName name = part.cryo();
            boolean fits = expected == null ? name == null : (name != null && name.isSeriesOf(expected));
            if (!fits) {
                throw new BlockferryException(
                        SourceError.SOURCE_INVALID,
                        location + " mixes files of different series, such as "
                                + files.first().name() + " and "
                                + part.name() + ". Keep each network in its own folder, and other files out of"
                                + " cryo's. For several tables or labels, give their folder as the location.");
            }
        }
    }

    private static Fault gap(String location, BlockRange missing) {
        return new Fault(
                SourceError.SOURCE_GAP,
                location + " has no file for blocks " + missing
                        + ", although it has later ones. The export goes on when cryo has written them.");
    }

    ParquetChain heldBackBy(Fault fault) {
        return new ParquetChain(
                location, network, columns, parts, blocks, firstBlockWithRows, Optional.of(fault), relist);
    }

    String headFile() {
        return parts.get(parts.firstReaching(blocks.last())).name();
    }

    @Override
    public Schema schema() {
        return columns.schema();
    }

    @Override
    public List<String> networks() {
        return List.of(network);
    }

    @Override
    public Checkpoint checkpointAt(long block) {
        return new Checkpoint(
                block, Map.of(network, block), Inventory.of(parts, block).token());
    }

    @Override
    public Verdict check(Checkpoint checkpoint) {
        try {
            return Inventory.parse(checkpoint.block(), checkpoint.token())
                    .map(then -> then.compare(parts, location))
                    .orElse(Verdict.UNKNOWN);
        } catch (BlockferryException e) {
            // What replaced the missing file may lie where a partial listing does not look.
            relist.run();
            throw e;
        }
    }

    @Override
    public long estimatedBytes(BlockRange range) {
        return parts.overlapping(range)
                .mapToLong(part -> part.file().estimatedBytes(part.within(range)))
                .sum();
    }

    @Override
    public long cut(BlockRange range, long bytes) {
        // Doubling first keeps the cost in step with the files of the prefix, not of the whole range.
        long low = range.first();
        long high = low;
        while (high < range.last() && fits(range, high, bytes)) {
            low = high;
            high += Math.min(high - range.first() + 1, range.last() - high);
        }
        while (low < high) {
            long middle = high - (high - low) / 2;
            if (fits(range, middle, bytes)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return nearestEdge(range, low, bytes);
    }

    private boolean fits(BlockRange range, long last, long bytes) {
        return estimatedBytes(new BlockRange(range.first(), last)) <= bytes;
    }

    /** Ending with a row group, if one ends not much earlier, spares the next read from opening it again. */
    private long nearestEdge(BlockRange range, long last, long bytes) {
        if (last == range.last()) {
            return last;
        }
        BlockRange prefix = new BlockRange(range.first(), last);
        long edge = parts.overlapping(prefix)
                .flatMap(part -> part.file().rowGroups().stream())
                .mapToLong(group -> group.blocks().last())
                .filter(prefix::contains)
                .max()
                .orElse(last);
        return fits(range, edge, bytes - bytes / 4) ? last : edge;
    }

    @Override
    public OptionalLong sparseEnd(BlockRange range, long bytes) {
        long total = 0;
        for (int i = parts.firstReaching(range.first()), to = parts.countThrough(range.last()); i < to; i++) {
            Part part = parts.get(i);
            total += part.blocks().overlaps(range) ? part.bytes() : 0;
            if (total > bytes) {
                return part.first() > range.first() ? OptionalLong.of(part.first() - 1) : OptionalLong.empty();
            }
        }
        return OptionalLong.of(range.last());
    }

    @Override
    public RowStream read(BlockRange range, Schema wanted, BufferAllocator allocator) {
        return new PartRows(this, range, wanted, allocator);
    }
}
