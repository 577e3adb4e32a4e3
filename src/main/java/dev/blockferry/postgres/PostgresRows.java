package dev.blockferry.postgres;

import dev.blockferry.destination.BlockDigest;
import dev.blockferry.destination.StoredRows;
import dev.blockferry.postgres.TableShape.Binding;
import dev.blockferry.rows.BlockRange;
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import net.jpountz.xxhash.XXHash64;
import net.jpountz.xxhash.XXHashFactory;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.postgresql.copy.CopyOut;

/**
 * A fingerprint is the hash of a row in COPY's binary format: as we would send it for a source row, and as the server
 * sends it for a stored one. The server does little more than read the table.
 */
final class PostgresRows implements StoredRows {
    private static final XXHash64 HASH = XXHashFactory.fastestInstance().hash64();
    // A tuple of the scan begins with its number of fields, and the length and value of the block number.
    private static final int BLOCK_AT = Short.BYTES + Integer.BYTES;
    private static final int FIELDS_AT = BLOCK_AT + Long.BYTES;

    private final Database database;
    private final Binding binding;
    private final boolean indexed;
    private final long seed = new SecureRandom().nextLong();

    PostgresRows(Database database, Binding binding, boolean indexed) {
        this.database = database;
        this.binding = binding;
        this.indexed = indexed;
    }

    @Override
    public void fingerprints(VectorSchemaRoot batch, long[] into) {
        RowEncoder encoder = new RowEncoder(binding.columns(), batch);
        CopyBuffer buffer = new CopyBuffer();
        for (int row = 0; row < batch.getRowCount(); row++) {
            encoder.write(row, buffer);
            into[row] = HASH.hash(buffer.array(), 0, buffer.size(), seed);
            buffer.clear();
        }
    }

    @Override
    public void scan(BlockRange range, Visitor visitor) {
        String sql = "COPY (SELECT _block_num::int8, %s FROM %s WHERE %s) TO STDOUT (FORMAT binary)"
                .formatted(
                        binding.columns().stream().map(PostgresRows::asWritten).collect(Collectors.joining(", ")),
                        binding.table(),
                        binding.liveBetween(range.first(), range.last()));
        read(session -> {
            CopyOut copy = session.copy().copyOut(sql);
            // Each message is one tuple, or the trailer. The header comes with the first.
            int start = CopyStream.HEADER.length;
            for (byte[] message; (message = copy.readFromCopy()) != null; start = 0) {
                int fields = start + FIELDS_AT;
                if (message.length >= fields) {
                    visitor.row(
                            ByteBuffer.wrap(message).getLong(start + BLOCK_AT),
                            HASH.hash(message, fields, message.length - fields, seed));
                }
            }
            return range;
        });
    }

    @Override
    public List<BlockDigest> summarize(BlockRange range) {
        Map<Long, long[]> blocks = new HashMap<>();
        scan(range, (block, fingerprint) -> {
            long[] countAndSum = blocks.computeIfAbsent(block, _ -> new long[2]);
            countAndSum[0]++;
            countAndSum[1] += fingerprint;
        });
        return blocks.entrySet().stream()
                .sorted(Map.Entry.comparingByKey())
                .map(block -> new BlockDigest(block.getKey(), block.getValue()[0], block.getValue()[1]))
                .toList();
    }

    @Override
    public Optional<BlockRange> extent() {
        return read(session -> session.first(
                row -> new BlockRange(row.getLong(1), row.getLong(2)),
                "SELECT * FROM (SELECT min(_block_num) AS low, max(_block_num) FROM %s WHERE %s) e WHERE low IS NOT NULL"
                        .formatted(binding.table(), binding.liveBetween(-Long.MAX_VALUE, Long.MAX_VALUE))));
    }

    /** Without an index the server may search for a long time before it says anything. */
    private <T> T read(Session.Work<T> work) {
        return database.scan(indexed ? work : session -> session.patiently(work));
    }

    /** Another loader may have left 1.50 in a plain {@code numeric} where we would write 1.5. */
    private static String asWritten(Column column) {
        String name = Names.quote(column.name());
        if (!column.type().isFreeNumeric() || column.type().array()) {
            return name;
        }
        String rounded = "round(" + name + ", " + PgType.of(column.field()).scale() + ")";
        return "CASE WHEN %1$s = %2$s THEN %2$s ELSE %1$s END".formatted(name, rounded);
    }
}
