package dev.blockferry.flight;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.Blocks;
import dev.blockferry.source.SourceError;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.arrow.vector.types.pojo.Schema;
import tools.jackson.databind.json.JsonMapper;

/** The SQL that is sent for one table. */
record TableQueries(Endpoint endpoint, String dataset, String table) {
    /** Ranges are reported whatever the filter, so this asks for them alone. */
    private static final BlockRange NO_ROWS = new BlockRange(Long.MAX_VALUE, Long.MAX_VALUE);

    private static final Map<String, String> BOUNDED = Map.of("amp-stream", "false");

    record State(Schema schema, Optional<Span> span) {}

    void plan() {
        endpoint.plan(select("*", NO_ROWS), BOUNDED);
    }

    State state() {
        try (Reply reply = endpoint.run(select("*", NO_ROWS), BOUNDED)) {
            return new State(reply.schema(), reply.skipRows());
        }
    }

    Reply rows(BlockRange range, Schema columns) {
        String names = columns.getFields().stream()
                .map(field -> quote(field.getName()))
                .collect(Collectors.joining(", "));
        return endpoint.run(select(names, range), BOUNDED);
    }

    /** The first range of a stream resumed after a block. Unless the table reaches past it, the server stays silent. */
    Optional<Span> resume(String network, Edge after) {
        String cursor = JsonMapper.builder()
                .enable(tools.jackson.core.json.JsonWriteFeature.ESCAPE_NON_ASCII)
                .build()
                .writeValueAsString(Map.of(network, Map.of("number", after.number(), "hash", after.hash())));
        try (Reply reply = endpoint.run(
                select(quote(Blocks.COLUMN), NO_ROWS), Map.of("amp-stream", "true", "amp-resume", cursor))) {
            return reply.skipRows();
        } catch (BlockferryException e) {
            if (e.code() != SourceError.SOURCE_INVALID) {
                throw e;
            }
            throw new BlockferryException(
                    SourceError.SOURCE_UNSUPPORTED,
                    "Table " + table + " cannot be streamed, so its reorgs cannot be told over Flight. Export it from"
                            + " Amp's files. " + e.getMessage(),
                    e);
        }
    }

    private String select(String columns, BlockRange range) {
        return "SELECT " + columns + " FROM " + quote(dataset) + "." + quote(table) + " WHERE " + quote(Blocks.COLUMN)
                + " BETWEEN " + range.first() + " AND " + range.last();
    }

    private static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
