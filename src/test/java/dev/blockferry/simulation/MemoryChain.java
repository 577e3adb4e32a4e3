package dev.blockferry.simulation;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.RowStream;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.Finality;
import dev.blockferry.source.Landmark;
import dev.blockferry.source.SourceError;
import dev.blockferry.source.Verdict;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/** One listing of a {@link MemorySource}. Like Amp's files, it shows hashes only at the edges of segments. */
final class MemoryChain implements Chain {
    private static final int BATCH_ROWS = 4;

    private final MemorySource source;
    private final List<Block> history;
    private final List<BlockRange> segments;
    private final String network;

    MemoryChain(MemorySource source, List<Block> history, List<BlockRange> segments, String network) {
        this.source = source;
        this.history = history;
        this.segments = segments;
        this.network = network;
    }

    @Override
    public Schema schema() {
        return source.schema();
    }

    @Override
    public List<String> networks() {
        return List.of(network);
    }

    @Override
    public BlockRange blocks() {
        return new BlockRange(segments.getFirst().first(), segments.getLast().last());
    }

    @Override
    public OptionalLong firstBlockWithRows() {
        return rows(blocks()).stream().mapToLong(Row::block).min();
    }

    @Override
    public OptionalLong lastSettled(Finality finality) {
        return source.settled();
    }

    @Override
    public boolean doubt(Set<Long> blocks) {
        return source.doubt(blocks);
    }

    @Override
    public Checkpoint checkpointAt(long block) {
        long edge = block < blocks().first()
                ? blocks().first() - 1
                : segmentOf(block).last();
        Checkpoint checkpoint = new Checkpoint(
                block, Map.of(network, block), edge + ":" + hashAt(edge) + ":" + (block < blocks().first()));
        source.issued(checkpoint, history.subList(0, (int) blocks().last() + 1));
        return checkpoint;
    }

    @Override
    public Verdict check(Checkpoint checkpoint) {
        String[] token = checkpoint.token().split(":");
        long edge = Long.parseLong(token[0]);
        boolean linksToFirst =
                edge == blocks().first() - 1 && (checkpoint.block() == edge || Boolean.parseBoolean(token[2]));
        if (!linksToFirst && segments.stream().noneMatch(segment -> segment.last() == edge)) {
            return Verdict.UNKNOWN;
        }
        return hashAt(edge) == Long.parseLong(token[1]) ? Verdict.INTACT : new Verdict.Replaced(edge);
    }

    @Override
    public List<Landmark> landmarks(Set<Long> from) {
        return from.stream()
                .flatMap(block -> segments.stream()
                        .map(BlockRange::last)
                        .filter(edge -> edge >= block)
                        .limit(1))
                .map(edge -> new Landmark(edge, String.valueOf(hashAt(edge))))
                .toList();
    }

    @Override
    public long estimatedBytes(BlockRange range) {
        return (long) rows(range).size() * Row.BYTES;
    }

    @Override
    public long cut(BlockRange range, long bytes) {
        List<Row> rows = rows(range);
        long fitting = bytes / Row.BYTES;
        return rows.size() <= fitting
                ? range.last()
                : Math.max(range.first(), rows.get((int) fitting).block() - 1);
    }

    @Override
    public OptionalLong sparseEnd(BlockRange range, long bytes) {
        OptionalLong end = OptionalLong.empty();
        long total = 0;
        for (BlockRange segment : segments) {
            if (segment.overlaps(range)) {
                total += estimatedBytes(segment);
                if (total > bytes) {
                    break;
                }
                end = OptionalLong.of(Math.min(segment.last(), range.last()));
            }
        }
        return end;
    }

    @Override
    public RowStream read(BlockRange range, Schema columns, BufferAllocator allocator) {
        if (range.first() < blocks().first() || range.last() > blocks().last()) {
            throw new AssertionError("read of " + range + " from a chain of " + blocks());
        }
        List<Row> rows = rows(range);
        rows.removeIf(source::leavesOut);
        // Sources promise no order, and the order may differ from one read to the next.
        Collections.shuffle(rows, new Random(source.countRead()));
        return new RowStream() {
            private int next;
            private VectorSchemaRoot batch;

            @Override
            public VectorSchemaRoot next() {
                close();
                source.beforeEachBatch();
                if (next == rows.size()) {
                    return null;
                }
                List<Row> part = rows.subList(next, Math.min(rows.size(), next + BATCH_ROWS));
                next += part.size();
                BlockRange segment = segmentOf(part.getFirst().block());
                if (!source.hasFile(segment, hashAt(segment.last()))) {
                    throw new BlockferryException(SourceError.SOURCE_CHANGED, "The file of " + segment + " vanished.");
                }
                batch = Row.toBatch(part, columns, allocator);
                return batch;
            }

            @Override
            public void close() {
                if (batch != null) {
                    batch.close();
                    batch = null;
                }
            }
        };
    }

    private List<Row> rows(BlockRange range) {
        List<Row> rows = new ArrayList<>();
        history.subList((int) range.first(), (int) range.last() + 1).forEach(block -> rows.addAll(block.rows()));
        return rows;
    }

    private BlockRange segmentOf(long block) {
        return segments.stream()
                .filter(segment -> segment.contains(block))
                .findFirst()
                .orElseThrow();
    }

    private long hashAt(long block) {
        return block < 0 ? 0 : history.get((int) block).hash();
    }
}
