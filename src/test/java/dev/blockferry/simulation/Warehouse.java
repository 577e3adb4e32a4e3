package dev.blockferry.simulation;

import dev.blockferry.destination.TargetTable;
import java.util.List;

/** A destination table whose rows a test can see and damage. */
public interface Warehouse {
    TargetTable table();

    List<Stored> stored();

    void insert(Row row);

    void delete(Stored row);

    default List<Row> liveRows() {
        return stored().stream()
                .filter(row -> !row.retired)
                .map(Stored::row)
                .sorted()
                .toList();
    }

    /** @param identity changes when the row is written again */
    record Stored(Row row, boolean retired, String identity) {}
}
