package dev.blockferry.simulation;

import static java.util.stream.Collectors.toMap;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.rows.BlockRange;
import java.util.List;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.arrow.vector.VectorSchemaRoot;

/** As in a real destination, only the fingerprints of one instance can be compared. */
record MemoryRows(long seed, Function<BlockRange, Stream<Row>> live) implements StoredRows {
    @Override
    public void fingerprints(VectorSchemaRoot batch, long[] into) {
        for (int i = 0; i < batch.getRowCount(); i++) {
            into[i] = fingerprint(Row.of(batch, i));
        }
    }

    @Override
    public void scan(BlockRange range, Visitor visitor) {
        live.apply(range).forEach(row -> visitor.row(row.block(), fingerprint(row)));
    }

    @Override
    public List<BlockDigest> summarize(BlockRange range) {
        return List.copyOf(live.apply(range)
                .map(row -> new BlockDigest(row.block(), 1, fingerprint(row)))
                .collect(toMap(BlockDigest::block, digest -> digest, BlockDigest::plus, TreeMap::new))
                .values());
    }

    long fingerprint(Row row) {
        return new SplittableRandom(new SplittableRandom(seed << 32 | row.block()).nextLong() + row.value()).nextLong();
    }
}
