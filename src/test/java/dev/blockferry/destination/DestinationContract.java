package dev.blockferry.destination;

import static dev.blockferry.destination.Batches.TEXT;
import static dev.blockferry.destination.Batches.field;
import static dev.blockferry.destination.Batches.struct;
import static dev.blockferry.destination.DestinationError.NAME_NOT_SUPPORTED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.WideIntegers;
import java.math.BigDecimal;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.apache.arrow.vector.types.pojo.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.json.JsonMapper;

/**
 * What every destination must do. Extend it and give a fixture. Its superclasses hold the tests of commits and of
 * ownership; those of values and names are here.
 */
public abstract class DestinationContract extends RetentionContract {
    private static final JsonMapper EXACT_JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    @Test
    void everyTypeComesBackExactlyAndVerifies() {
        Layout layout = layout(TypeSample.schema());
        VectorSchemaRoot batch = batches.of(layout.schema(), TypeSample.rows());

        assertThat(export(table, layout, batch, 0, TypeSample.ROWS)).isEqualTo(Losses.NONE);

        assertThat(TypeSample.ALL).allSatisfy(sample -> assertHolds(sample.column(), sample.expected()));
        assertVerifies(table.rows(layout), batch);
    }

    @Test
    void lossesAreCountedAndVerifyAgreesWithThem() {
        Field text = field("note", TEXT);
        Field nested = struct("nested", field("note", TEXT));
        Field time = field("seen", new ArrowType.Timestamp(TimeUnit.NANOSECOND, "UTC"));
        Layout layout = layout(Batches.schema(text, nested, time));
        VectorSchemaRoot batch = batches.of(layout.schema(), List.of(List.of(1, "a\0b\0", List.of("\0"), 1_999L)));

        assertThat(export(table, layout, batch, 1, 1))
                .isEqualTo(new Losses(warehouse.replacesNul() ? 3 : 0, warehouse.truncatesToMicroseconds() ? 1 : 0, 0));

        assertHolds(text, List.of(warehouse.replacesNul() ? "a\uFFFDb\uFFFD" : "a\0b\0"));
        assertHolds(nested, List.of("{\"note\": \"" + (warehouse.replacesNul() ? "\uFFFD" : "\\u0000") + "\"}"));
        assertHolds(
                time,
                List.of(LocalDateTime.of(1970, 1, 1, 0, 0, 0, warehouse.truncatesToMicroseconds() ? 1_000 : 1_999)));
        assertVerifies(table.rows(layout), batch);
    }

    @Test
    void keywordsAndQuotesInNamesStayNames() {
        Field[] columns = {field("from", TEXT), field("to", TEXT), field("select", TEXT), field("a\"b ?;'", TEXT)};
        Layout layout = layout(Batches.schema(columns), ReorgPolicy.SOFT_DELETE);
        TargetTable order = destination.table(new Target("order", "acme/it's \\ \"odd\"", "order"));
        VectorSchemaRoot batch = batches.of(layout.schema(), List.of(List.of(1, "f", "t", "l", "q")));
        export(order, layout, batch, 1, 1);
        try (Writer writer = order.claim(layout);
                Load load = writer.begin(new Correction.Reorg(1, 1))) {
            load.write(batch);
            load.finish();
            assertThat(load.commit(ledger(layout, 1, 0), List.of())).isEqualTo(new Outcome.Committed(1));
        }
        assertThat(warehouse.values("order_live", columns[3])).containsExactly("q");
        assertVerifies(order.rows(layout), batch);
    }

    @ParameterizedTest
    @CsvSource({"Value, value", "note, localtime"})
    void namesThatSomeDestinationsMergeOrReserveWorkOrAreRefused(String first, String second) {
        Field one = field(first, TEXT);
        Field other = field(second, TEXT);
        Layout layout = layout(Batches.schema(one, other));
        try {
            export(table, layout, batches.of(layout.schema(), List.of(List.of(1, "one", "other"))), 1, 1);
        } catch (BlockferryException refusal) {
            assertThat(refusal.code()).isEqualTo(NAME_NOT_SUPPORTED);
            assertThat(refusal.getMessage()).containsIgnoringCase(second);
            assertThat(warehouse.exists("events")).isFalse();
            return;
        }
        assertHolds(one, List.of("one"));
        assertHolds(other, List.of("other"));
    }

    @Test
    void namesThatWouldBeCutOrMergedAreRefusedBeforeAnythingIsWritten() {
        String tooLong = "n".repeat(300);
        assertRefused(NAME_NOT_SUPPORTED, () -> table.claim(layout(Batches.schema(field(tooLong, TEXT)))))
                .containsIgnoringCase("nnnn");
        assertRefused(
                NAME_NOT_SUPPORTED, () -> destination.table(target(tooLong)).claim(REPLACE));
        Schema flagged = Batches.schema(field("_deleted_at", TEXT));
        assertRefused(NAME_NOT_SUPPORTED, () -> table.claim(layout(flagged, ReorgPolicy.SOFT_DELETE)))
                .containsIgnoringCase("_deleted_at");
        assertThat(warehouse.exists("events")).isFalse();
    }

    @Test
    void storedRowsAreSummarizedByBlockWithinARange() {
        table.claim(REPLACE).close();
        StoredRows rows = table.rows(REPLACE);
        StoredBlocks blocks = table.blocks(ReorgPolicy.REPLACE);
        assertThat(blocks.extent()).isEmpty();
        assertThat(blocks.list(EVERYTHING, 5)).isEmpty();
        assertThat(rows.summarize(EVERYTHING)).isEmpty();
        VectorSchemaRoot batch = batches.of(
                NOTES, List.of(List.of(2, "a"), List.of(4, "a"), List.of(4, "a"), List.of(6, "b"), List.of(9, "a")));
        export(table, REPLACE, batch, 2, 9);

        List<Long> source = fingerprints(rows, batch);
        assertThat(rows.summarize(new BlockRange(3, 6)))
                .containsExactly(new BlockDigest(4, 2, 2 * source.get(1)), new BlockDigest(6, 1, source.get(3)));
        assertThat(scan(rows, new BlockRange(9, 9))).containsExactly(source.get(4));
        assertThat(blocks.extent()).contains(new BlockRange(2, 9));
        assertThat(blocks.list(EVERYTHING, 3)).containsExactly(2L, 4L, 6L);
        assertThat(blocks.list(new BlockRange(4, 8), 3)).containsExactly(4L, 6L);
        assertThat(blocks.count(new BlockRange(4, 8))).isEqualTo(Map.of(4L, 2L, 6L, 1L));
    }

    @Test
    void fingerprintsTellApartRowsThatOnlyLookAlike() {
        Layout layout = layout(Batches.schema(field("note", TEXT), field("more", TEXT)));
        VectorSchemaRoot batch = batches.of(
                layout.schema(),
                List.of(
                        List.of(1, "ab", ""),
                        List.of(1, "a", "b"),
                        List.of(1, "", "ab"),
                        Arrays.asList(1, "ab", null),
                        Arrays.asList(1, null, "ab"),
                        List.of(1, "ab", "null")));
        export(table, layout, batch, 1, 1);
        StoredRows rows = table.rows(layout);
        assertThat(fingerprints(rows, batch)).doesNotHaveDuplicates();
        assertVerifies(rows, batch);

        warehouse.execute("UPDATE " + warehouse.table("events") + " SET more = 'B' WHERE more = 'b'");
        assertThat(scan(rows, EVERYTHING))
                .doesNotContain(fingerprints(rows, batch).get(1));
    }

    private void assertHolds(Field column, List<?> expected) {
        assertThat(comparable(column, warehouse.values("events", column)))
                .as(column.getName())
                .isEqualTo(comparable(
                        column,
                        column.getType().isComplex()
                                ? expected.stream()
                                        .map(json -> asStored(column, (String) json))
                                        .toList()
                                : expected));
    }

    /** The samples that have wide integers in them have no other numbers. */
    private String asStored(Field column, String json) {
        return json == null || warehouse.hasWideNumbers() || !hasWideIntegers(column)
                ? json
                : json.replaceAll("-?\\d+", "\"$0\"");
    }

    private static boolean hasWideIntegers(Field field) {
        return WideIntegers.is(field) || field.getChildren().stream().anyMatch(DestinationContract::hasWideIntegers);
    }

    private static List<Object> comparable(Field column, List<?> values) {
        boolean json = column.getType().isComplex();
        return values.stream()
                .map(value ->
                        comparable(json && value != null ? EXACT_JSON.readValue((String) value, Object.class) : value))
                .toList();
    }

    private static Object comparable(Object value) {
        return switch (value) {
            case null -> null;
            case Double real -> real;
            case Number number -> new BigDecimal(number.toString()).stripTrailingZeros();
            case List<?> list ->
                list.stream().map(DestinationContract::comparable).toList();
            case Map<?, ?> object -> {
                Map<String, Object> members = new TreeMap<>();
                object.forEach((key, member) -> members.put((String) key, comparable(member)));
                yield members;
            }
            default -> value;
        };
    }
}
