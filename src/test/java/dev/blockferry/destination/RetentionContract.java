package dev.blockferry.destination;

import static dev.blockferry.destination.Batches.INT32;
import static dev.blockferry.destination.Batches.field;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.BlockTime;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;

/** Raising a table's floor, and what retention asks of its rows. */
public abstract class RetentionContract extends ReadersContract {
    @Test
    void anExpiryIsFencedAndLoggedAndRemovesFlaggedRowsAndDigestsToo() {
        export(table, SOFT_DELETE, 1, 4);
        try (Writer stale = table.claim(SOFT_DELETE);
                Writer writer = warehouse.open().table(EVENTS).claim(SOFT_DELETE)) {
            assertCommitted(load(writer, new Correction.Reorg(2, 3), 2, 4, "b"));
            assertRejected(
                    raise(stale, new Correction.Expire(new BlockRange(0, 3)), 4), DestinationError.DESTINATION_FENCED);
            assertThat(raise(writer, new Correction.Expire(new BlockRange(0, 2)), 3))
                    .isEqualTo(new Outcome.Committed(3));
        }
        assertThat(contents()).isEqualTo("3a 3b 4a 4b");
        assertThat(table.digests(0)).isEqualTo(digests(3, 4));
        assertThat(table.ledger().orElseThrow().origin().floor()).isEqualTo(3);
        assertThat(changes()).containsExactly("events|reorg|2|null", "events|retention|0|2");
    }

    @Test
    void aTableWhoseRowsHaveAllExpiredHasLostNone() {
        export(table, REPLACE, 1, 2);
        try (Writer writer = table.claim(REPLACE)) {
            assertCommitted(raise(writer, new Correction.Expire(new BlockRange(0, 2)), 3));
            assertThat(writer.isCurrent()).isTrue();
        }
        export(table, REPLACE, 5, 5);
        assertThat(contents()).isEqualTo("5a");
    }

    @Test
    void forgettingBlocksDeletesNoRow() {
        export(table, REPLACE, 1, 4);
        try (Writer writer = table.claim(REPLACE)) {
            assertThat(raise(writer, new Correction.Forget(new BlockRange(0, 2)), 3))
                    .isEqualTo(new Outcome.Committed(0));
        }
        assertThat(contents()).isEqualTo("1a 2a 3a 4a");
        assertThat(table.digests(0)).isEqualTo(digests(3, 4));
        assertThat(changes()).containsExactly("events|retention|0|2");
    }

    @Test
    void rowsAreFoundByTheirPlaceAndByEachKindOfTime() {
        Schema schema = Batches.schema(
                field("zoned", new ArrowType.Timestamp(TimeUnit.SECOND, "UTC")),
                field("wall \"clock\"", new ArrowType.Timestamp(TimeUnit.SECOND, null)),
                field("seconds", INT32));
        int now = 1_700_000_000;
        List<List<?>> rows = List.of(
                timed(1, now - 9),
                timed(1, now - 9),
                timed(2, now),
                timed(3, now - 1),
                Arrays.asList(4L, null, null, null));
        export(table, layout(schema), batches.of(schema, rows), 1, 4);

        StoredBlocks stored = table.blocks(ReorgPolicy.REPLACE);
        assertThat(stored.blockOfRow(EVERYTHING, 1)).hasValue(1);
        assertThat(stored.blockOfRow(EVERYTHING, 2)).hasValue(2);
        assertThat(stored.blockOfRow(new BlockRange(2, 4), 3)).isEmpty();
        Instant cutoff = Instant.ofEpochSecond(now);
        for (BlockTime time :
                schema.getFields().stream().skip(1).map(BlockTime::new).toList()) {
            assertThat(stored.firstSince(EVERYTHING, time, cutoff))
                    .as(time.name())
                    .hasValue(2);
            assertThat(stored.firstSince(new BlockRange(3, 4), time, cutoff)).isEmpty();
            assertThat(stored.latestSecond(3, time)).contains(now - 1L);
            assertThat(stored.latestSecond(4, time)).isEmpty();
            assertThat(stored.lastBefore(EVERYTHING, time, cutoff)).hasValue(3);
            assertThat(stored.lastBefore(new BlockRange(0, 2), time, cutoff)).hasValue(1);
        }
    }

    private static List<?> timed(long block, int second) {
        return List.of(block, (long) second, (long) second, second);
    }

    private static Outcome raise(Writer writer, Correction correction, long floor) {
        try (Load load = writer.begin(correction)) {
            load.finish();
            return load.commit(writer.ledger().orElseThrow().withFloor(floor), List.of());
        }
    }
}
