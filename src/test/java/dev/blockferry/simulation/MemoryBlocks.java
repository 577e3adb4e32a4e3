package dev.blockferry.simulation;

import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.BlockTime;
import java.time.Instant;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

record MemoryBlocks(Supplier<Stream<Row>> rows) implements StoredBlocks {
    @Override
    public Optional<BlockRange> extent() {
        LongSummaryStatistics blocks = rows.get().mapToLong(Row::block).summaryStatistics();
        return BlockRange.of(blocks.getMin(), blocks.getMax());
    }

    @Override
    public Map<Long, Long> count(BlockRange range) {
        return in(range).collect(Collectors.groupingBy(Row::block, Collectors.counting()));
    }

    @Override
    public List<Long> list(BlockRange range, int limit) {
        return in(range).map(Row::block).distinct().sorted().limit(limit).toList();
    }

    @Override
    public OptionalLong blockOfRow(BlockRange range, long skip) {
        return in(range).mapToLong(Row::block).sorted().skip(skip).findFirst();
    }

    @Override
    public Optional<Long> latestSecond(long block, BlockTime time) {
        return in(new BlockRange(block, block))
                .map(row -> row.time().getEpochSecond())
                .max(Long::compare);
    }

    @Override
    public OptionalLong firstSince(BlockRange range, BlockTime time, Instant cutoff) {
        return in(range)
                .filter(row -> !row.time().isBefore(cutoff))
                .mapToLong(Row::block)
                .min();
    }

    @Override
    public OptionalLong lastBefore(BlockRange range, BlockTime time, Instant cutoff) {
        return in(range)
                .filter(row -> row.time().isBefore(cutoff))
                .mapToLong(Row::block)
                .max();
    }

    private Stream<Row> in(BlockRange range) {
        return rows.get().filter(row -> range.contains(row.block()));
    }
}
