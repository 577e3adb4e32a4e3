package dev.blockferry.api.job;

import com.google.common.collect.Maps;
import dev.blockferry.control.job.ExportRequest;
import dev.blockferry.control.job.TablePlan;
import dev.blockferry.error.RequestError;
import dev.blockferry.source.derived.ColumnType;
import io.swagger.v3.oas.annotations.media.Schema;
import jakarta.validation.constraints.Max;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotNull;
import jakarta.validation.constraints.Pattern;
import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

record TableOptions(
        @Schema(description = "The columns to export; _block_num is always among them. All if absent or empty.")
        @Nullable
        List<@NotNull String> columns,

        @Schema(description = "The table's name in the destination. Default: its name in the source.")
        @Pattern(regexp = "[^\\x00-\\x1f]{1,255}", message = "must be 1 to 255 characters, none a control character")
        @Nullable
        String targetName,

        @Schema(description = """
                Adopts a table that something else filled completely up to this block: it is verified that far, and \
                the export continues from there.""") @Min(0) @Max(CreateJobRequest.MAX_BLOCK) @Nullable
        Long adoptThroughBlock,

        @Schema(description = """
                Keeps the rows whose every named column has one of the listed values: text, whole numbers or booleans. \
                Write bytes as 0x text.""") @Nullable Map<String, @NotNull List<Object>> where,

        @Schema(description = "By column, a type in place of its own.") @Nullable
        Map<String, @NotNull ColumnType> types,

        @Schema(description = "On PostgreSQL, partitions the table by ranges of this many blocks.")
        @Min(1)
        @Max(CreateJobRequest.MAX_BLOCK)
        @Nullable
        Long partitionBlocks,

        @Schema(description = """
                On PostgreSQL, indexes to build once the backfill has caught up, each as its list of columns.""") @Nullable List<@NotNull List<@NotNull String>> indexes) {
    /** PostgreSQL's own limit. */
    private static final int MAX_INDEX_COLUMNS = 32;

    private static final int MAX_INDEXES = 64;

    static TableOptions of(TablePlan plan) {
        return new TableOptions(
                plan.columns(),
                plan.targetName(),
                plan.adoptThroughBlock(),
                Maps.transformValues(plan.where(), List::copyOf),
                plan.types(),
                plan.partitionBlocks(),
                plan.indexes().isEmpty() ? null : plan.indexes());
    }

    ExportRequest.Choice toChoice(String table) {
        Map<String, List<String>> conditions = new TreeMap<>();
        Objects.requireNonNullElse(where, Map.<String, List<Object>>of()).forEach((column, values) -> {
            if (values.isEmpty() || !values.stream().allMatch(TableOptions::isExact)) {
                throw RequestError.INVALID_BODY.because(
                        "table_options.%s.where.%s must list at least one value, each text, a whole number or a boolean."
                                .formatted(table, column));
            }
            conditions.put(column, values.stream().map(Object::toString).toList());
        });
        return new ExportRequest.Choice(
                Objects.requireNonNullElse(columns, List.of()),
                targetName,
                adoptThroughBlock,
                conditions,
                Objects.requireNonNullElse(types, Map.of()),
                partitionBlocks,
                checkedIndexes(table));
    }

    private List<List<String>> checkedIndexes(String table) {
        List<List<String>> all = Objects.requireNonNullElse(indexes, List.of());
        if (all.size() > MAX_INDEXES || hasRepeats(all)) {
            throw RequestError.INVALID_BODY.because(
                    "table_options.%s.indexes must list each index once, and at most %d."
                            .formatted(table, MAX_INDEXES));
        }
        if (all.stream().anyMatch(index -> index.isEmpty() || index.size() > MAX_INDEX_COLUMNS || hasRepeats(index))) {
            throw RequestError.INVALID_BODY.because(
                    "table_options.%s.indexes must give each index 1 to %d columns, none of them twice."
                            .formatted(table, MAX_INDEX_COLUMNS));
        }
        return all;
    }

    private static boolean hasRepeats(List<?> items) {
        return Set.copyOf(items).size() < items.size();
    }

    private static boolean isExact(@Nullable Object value) {
        return value instanceof String
                || value instanceof Boolean
                || value instanceof Integer
                || value instanceof Long
                || value instanceof BigInteger;
    }
}
