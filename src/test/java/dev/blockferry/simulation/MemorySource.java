package dev.blockferry.simulation;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Checkpoint;
import dev.blockferry.source.Snapshot;
import dev.blockferry.source.SourceTable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.apache.arrow.vector.types.pojo.Schema;

/** A table that changes the way Amp's do: in whole segments, each written again from its start after a reorg. */
public final class MemorySource implements SourceTable {
    private record File(BlockRange blocks, long hash) {}

    private final List<BlockRange> segments = new ArrayList<>();
    private final Set<File> files = new HashSet<>();
    private final Map<Checkpoint, List<Block>> issuers = new HashMap<>();
    private List<Block> history = List.of();
    private long first;
    private long hashes;
    private long reads;
    private String network = "testnet";
    private Schema schema = Row.SCHEMA;
    private Snapshot snapshot = Snapshot.EMPTY;
    private Runnable beforeEachBatch = () -> {};
    private final Set<Long> doubted = new HashSet<>();
    private Predicate<Row> leftOut;
    private OptionalLong settled = OptionalLong.empty();

    /** {@code count} distinct rows in every block from {@code from} on, which differ from those of other forks. */
    public static LongFunction<List<Long>> each(int count, long from, int fork) {
        return block -> LongStream.range(0, block < from ? 0 : count)
                .map(index -> 1000L * fork + index)
                .boxed()
                .toList();
    }

    public static LongFunction<List<Long>> only(Long... blocks) {
        return block -> List.of(blocks).contains(block) ? List.of(block) : List.of();
    }

    /** Adds one segment. */
    public MemorySource extend(long last, LongFunction<List<Long>> rows) {
        return switchTo(grown(history, last, rows));
    }

    public MemorySource reorg(long fork, long last, LongFunction<List<Long>> rows) {
        return switchTo(grown(history.subList(0, (int) fork), last, rows));
    }

    private List<Block> grown(List<Block> base, long last, LongFunction<List<Long>> rows) {
        List<Block> blocks = new ArrayList<>(base);
        for (long number = base.size(); number <= last; number++) {
            blocks.add(new Block(number, ++hashes, rows.apply(number)));
        }
        return List.copyOf(blocks);
    }

    /** Makes the given blocks canonical, keeping the segments that lie wholly on them. */
    public MemorySource switchTo(List<Block> blocks) {
        long common = commonLength(history, blocks);
        segments.removeIf(segment -> segment.last() >= common);
        history = blocks;
        return cover();
    }

    /** Writes one segment from the end of the others to the end of the chain, as after files were lost. */
    public MemorySource cover() {
        if (head() < history.size() - 1) {
            segments.add(new BlockRange(head() + 1, history.size() - 1));
        }
        return publish();
    }

    public static int commonLength(List<Block> one, List<Block> other) {
        int length = 0;
        while (length < Math.min(one.size(), other.size())
                && one.get(length).hash() == other.get(length).hash()) {
            length++;
        }
        return length;
    }

    public MemorySource compact(int fromSegment, int toSegment) {
        List<BlockRange> inputs = segments.subList(fromSegment, toSegment + 1);
        BlockRange merged =
                new BlockRange(inputs.getFirst().first(), inputs.getLast().last());
        inputs.clear();
        segments.add(fromSegment, merged);
        return publish();
    }

    public MemorySource compact() {
        return compact(0, segments.size() - 1);
    }

    /** Deletes the files that are no longer canonical, under any reader that has listed them. */
    public MemorySource collect() {
        files.clear();
        return publish();
    }

    public MemorySource loseLastSegment() {
        segments.removeLast();
        return collect();
    }

    /** Deletes the segments that end below a block. */
    public MemorySource prune(long block) {
        while (!segments.isEmpty() && segments.getFirst().last() < block) {
            first = segments.removeFirst().last() + 1;
        }
        return collect();
    }

    /** Adds a segment from a block up to the first one. */
    public MemorySource backfill(long block) {
        segments.addFirst(new BlockRange(block, first - 1));
        first = block;
        return publish();
    }

    public MemorySource network(String name) {
        network = name;
        return publish();
    }

    /** Gives each row its {@link Row#time}. */
    public MemorySource withTimes() {
        schema = Row.TIMED;
        return publish();
    }

    Schema schema() {
        return schema;
    }

    public void beforeEachBatch(Runnable action) {
        beforeEachBatch = action;
    }

    /** Like a node: each read leaves out these rows without an error, except in blocks that have been doubted. */
    public void answerShort(Predicate<Row> rows) {
        leftOut = rows;
    }

    public Set<Long> doubted() {
        return doubted;
    }

    public MemorySource settle(long block) {
        settled = OptionalLong.of(block);
        return publish();
    }

    public void forgetSettled() {
        settled = OptionalLong.empty();
        publish();
    }

    OptionalLong settled() {
        return settled;
    }

    boolean doubt(Set<Long> blocks) {
        return leftOut != null && doubted.addAll(blocks);
    }

    boolean leavesOut(Row row) {
        return leftOut != null && !doubted.contains(row.block()) && leftOut.test(row);
    }

    public long first() {
        return first;
    }

    public long head() {
        return segments.isEmpty() ? first - 1 : segments.getLast().last();
    }

    public int segmentCount() {
        return segments.size();
    }

    public List<Block> history() {
        return history;
    }

    public List<Row> rows(long from, long to) {
        return history.stream()
                .filter(block -> from <= block.number() && block.number() <= to)
                .flatMap(block -> block.rows().stream())
                .sorted()
                .toList();
    }

    public long reads() {
        return reads;
    }

    /** The blocks of the last listing that gave out a checkpoint. */
    List<Block> issuerOf(Checkpoint checkpoint) {
        return issuers.get(checkpoint);
    }

    private MemorySource publish() {
        segments.forEach(segment ->
                files.add(new File(segment, history.get((int) segment.last()).hash())));
        snapshot = segments.isEmpty() ? Snapshot.EMPTY : new MemoryChain(this, history, List.copyOf(segments), network);
        return this;
    }

    void issued(Checkpoint checkpoint, List<Block> blocks) {
        issuers.put(checkpoint, blocks);
    }

    boolean hasFile(BlockRange blocks, long hash) {
        return files.contains(new File(blocks, hash));
    }

    long countRead() {
        return ++reads;
    }

    void beforeEachBatch() {
        beforeEachBatch.run();
    }

    @Override
    public Snapshot snapshot() {
        return snapshot;
    }

    @Override
    public Duration pollInterval() {
        return Duration.ofSeconds(1);
    }

    @Override
    public void close() {}
}
