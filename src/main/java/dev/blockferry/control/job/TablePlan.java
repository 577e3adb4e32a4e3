package dev.blockferry.control.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.rows.Blocks;
import dev.blockferry.source.derived.ColumnType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One table of an export, as it was resolved when the job was created.
 *
 * @param table the source's, or the name of an event's table
 * @param revision of the source's table
 * @param columns empty for all of them
 * @param startBlock only if the job starts relative to the head
 */
public record TablePlan(
        String table,
        @Nullable String revision,
        String targetName,
        List<String> columns,
        @Nullable Long endBlock,
        @Nullable Long adoptThroughBlock,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, List<String>> where,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, ColumnType> types,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
        Event event,

        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long partitionBlocks,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) List<List<String>> indexes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long startBlock) {
    // Left out when empty, so that workers which do not know them refuse only the jobs that have them.
    public TablePlan {
        where = Objects.requireNonNullElse(where, Map.of());
        types = Objects.requireNonNullElse(types, Map.of());
        indexes = Objects.requireNonNullElse(indexes, List.of());
    }

    /**
     * @param contract its key in the descriptor
     * @param namesake the overload that gave the table's name its suffix, which a request needs to get that name again
     */
    public record Event(
            String contract, String declaration, @Nullable String namesake) {}

    TableDesign design() {
        // Every table has that index already.
        List<String> builtIn = List.of(Blocks.COLUMN);
        return new TableDesign(
                Descriptor.optional(partitionBlocks),
                indexes.stream().filter(index -> !index.equals(builtIn)).toList());
    }
}
