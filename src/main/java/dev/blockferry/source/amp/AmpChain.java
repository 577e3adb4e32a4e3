package dev.blockferry.source.amp;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.io.parquet.ParquetFile;
import dev.blockferry.io.parquet.Schemas;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.RowFilter;
import dev.blockferry.rows.RowStream;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.Landmark;
import dev.blockferry.source.SourceError;
import dev.blockferry.source.Verdict;
import dev.blockferry.source.amp.AmpFooter.Range;
import dev.blockferry.source.amp.Links.Link;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.jspecify.annotations.Nullable;

/** The canonical files of one listing. Every question is answered by binary search over running totals. */
final class AmpChain implements Chain {
    private final AmpTable table;
    private final UsableChain usable;
    private final Links links;

    AmpChain(AmpTable table, UsableChain usable) {
        this.table = table;
        this.usable = usable;
        links = usable.links();
    }

    UsableChain usable() {
        return usable;
    }

    @Override
    public Schema schema() {
        return links.getFirst().segment().file().schema();
    }

    @Override
    public List<String> networks() {
        return links.getFirst().segment().ranges().stream().map(Range::network).toList();
    }

    @Override
    public BlockRange blocks() {
        return new BlockRange(links.getFirst().first(), links.getLast().last());
    }

    @Override
    public OptionalLong firstBlockWithRows() {
        long block = links.getLast().firstRow();
        return block == Links.NO_ROWS ? OptionalLong.empty() : OptionalLong.of(block);
    }

    @Override
    public Optional<Fault> obstacle() {
        return Optional.ofNullable(usable.obstacle());
    }

    @Override
    public OptionalLong headAfterReorg() {
        return usable.forkHead();
    }

    @Override
    public Checkpoint checkpointAt(long block) {
        int at = links.indexOf(block);
        if (at == links.size()) {
            throw new IllegalArgumentException("block " + block + " is past the head of " + blocks());
        }
        Link link = links.get(at);
        FileBoundary boundary = block < link.first()
                ? new FileBoundary(true, link.first() - 1, link.segment().parentHash())
                : new FileBoundary(false, link.last(), link.segment().endHash());
        return new Checkpoint(block, networkBlocks(at, block), boundary.token());
    }

    /** Inside a file, the watermark does not say how far each network has come, so only whole files count. */
    private Map<String, Long> networkBlocks(int at, long block) {
        Segment segment = links.get(at).segment();
        if (segment.ranges().size() == 1) {
            return byNetwork(segment, _ -> block);
        }
        if (block == segment.last()) {
            return byNetwork(segment, Range::end);
        }
        return at == 0
                ? byNetwork(segment, range -> range.start() - 1)
                : byNetwork(links.get(at - 1).segment(), Range::end);
    }

    private static Map<String, Long> byNetwork(Segment segment, ToLongFunction<Range> block) {
        return segment.ranges().stream().collect(Collectors.toMap(Range::network, block::applyAsLong));
    }

    @Override
    public Verdict check(Checkpoint checkpoint) {
        FileBoundary boundary = FileBoundary.parse(checkpoint.token()).orElse(null);
        if (boundary == null) {
            return Verdict.UNKNOWN;
        }
        Verdict verdict = check(checkpoint.block(), boundary);
        BadFile rival = usable.rival();
        if (!(verdict instanceof Verdict.Intact)
                && rival != null
                && (networks().size() > 1 || rival.start() <= boundary.block())
                && !table.knows(boundary.hash())) {
            // The export may have read that very file. Comparing it with the older fork would retire good rows.
            throw rival.fault().exception();
        }
        return verdict;
    }

    private Verdict check(long position, FileBoundary boundary) {
        Link first = links.getFirst();
        if (boundary.block() < first.first()) {
            boolean adjacent = boundary.block() + 1 == first.first();
            if (first.segment().parentHash().equals(boundary.hash()) || (adjacent && boundary.isStart())) {
                // A position inside a file that has been pruned would skip the rest of that file.
                return boundary.isStart() || position == boundary.block() ? Verdict.INTACT : Verdict.UNKNOWN;
            }
            return adjacent ? new Verdict.Replaced(boundary.block()) : Verdict.UNKNOWN;
        }
        int at = links.indexOf(boundary.block());
        if (at == links.size()) {
            return Verdict.UNKNOWN;
        }
        Segment segment = links.get(at).segment();
        boolean isEnd = segment.last() == boundary.block();
        boolean isSkipped = segment.ranges().size() == 1 && boundary.block() < segment.start();
        if ((isEnd && segment.endHash().equals(boundary.hash()))
                || (isSkipped && segment.parentHash().equals(boundary.hash()))) {
            return position + 1 >= first.first() ? Verdict.INTACT : Verdict.UNKNOWN;
        }
        return isEnd ? new Verdict.Replaced(boundary.block()) : Verdict.UNKNOWN;
    }

    @Override
    public List<Landmark> landmarks(Set<Long> from) {
        return from.stream()
                .map(block -> links.indexOf(block.longValue()))
                .distinct()
                .filter(at -> at < links.size())
                .map(links::get)
                .map(link -> new Landmark(link.last(), link.segment().endHash()))
                .toList();
    }

    @Override
    public long estimatedBytes(BlockRange range) {
        if (!range.overlaps(blocks())) {
            return 0;
        }
        Link first = links.get(links.indexOf(range.first()));
        Link last = links.get(lastIndex(range));
        long bytes = first.segment().file().estimatedBytes(range);
        return first.last() == last.last()
                ? bytes
                : bytes
                        + last.bytesBefore()
                        - first.bytesThrough()
                        + last.segment().file().estimatedBytes(range);
    }

    private int lastIndex(BlockRange range) {
        return Math.min(links.indexOf(range.last()), links.size() - 1);
    }

    @Override
    public long cut(BlockRange range, long bytes) {
        if (estimatedBytes(range) <= bytes) {
            return range.last();
        }
        Link first = links.get(links.indexOf(range.first()));
        long inFirst = first.segment().file().estimatedBytes(range);
        if (inFirst > bytes) {
            return cutWithin(first, range, bytes);
        }
        long limit = first.bytesThrough() + bytes - inFirst;
        Link crossing = links.get(links.firstWhere(link -> link.bytesThrough() > limit));
        long left = limit - crossing.bytesBefore();
        // A file's end is the best place to stop, if it is near: no row group is opened twice.
        return left <= bytes / 4 ? crossing.first() - 1 : cutWithin(crossing, range, left);
    }

    private static long cutWithin(Link link, BlockRange range, long bytes) {
        var shared = new BlockRange(Math.max(range.first(), link.first()), Math.min(range.last(), link.last()));
        return link.segment().file().cut(shared, bytes);
    }

    @Override
    public OptionalLong sparseEnd(BlockRange range, long bytes) {
        int first = links.indexOf(range.first());
        long before = links.get(first).bytesBefore();
        int over = links.firstWhere(link -> link.bytesThrough() - before > bytes);
        return over <= first
                ? OptionalLong.empty()
                : OptionalLong.of(Math.min(range.last(), links.get(over - 1).last()));
    }

    @Override
    public RowStream read(BlockRange range, Schema columns, BufferAllocator allocator) {
        return read(range, columns, allocator, RowFilter.ALL);
    }

    @Override
    public RowStream read(BlockRange range, Schema columns, BufferAllocator allocator, RowFilter hint) {
        if (range.last() > blocks().last()) {
            throw new IllegalArgumentException("blocks " + range + " reach past the head of " + blocks());
        }
        List<Link> touched = links.subList(links.indexOf(range.first()), lastIndex(range) + 1);
        RowStream rows =
                ParquetFile.read(touched.stream().map(this::checked).iterator(), range, columns, allocator, hint);
        return new RowStream() {
            @Override
            public @Nullable VectorSchemaRoot next() {
                try {
                    return rows.next();
                } catch (BlockferryException e) {
                    if (e.code() == SourceError.SOURCE_CHANGED || e.code() == SourceError.SOURCE_FILE_UNREADABLE) {
                        table.listAgain();
                    }
                    throw e;
                }
            }

            @Override
            public void close() {
                rows.close();
            }
        };
    }

    private ParquetFile checked(Link link) {
        ParquetFile file = link.segment().file();
        file.blocks().ifPresent(rows -> {
            if (!link.blocks().contains(rows.first()) || !link.blocks().contains(rows.last())) {
                throw invalid(link, "covers blocks " + link.blocks() + " but has rows of blocks " + rows);
            }
            Schemas.difference(schema(), file.schema()).ifPresent(difference -> {
                throw invalid(
                        link,
                        difference + ", unlike " + links.getFirst().segment().name());
            });
        });
        return file;
    }

    private BlockferryException invalid(Link link, String problem) {
        return new BlockferryException(
                SourceError.SOURCE_INVALID,
                table.location() + "/" + link.segment().name() + " " + problem
                        + ". Have Amp write the table again, or end the export before block " + link.first() + ".");
    }
}
