package dev.blockferry.simulation;

import java.util.ArrayList;
import java.util.List;

/** A block in the tree of all forks. Its hash is unique, and each of its rows is one number. */
public record Block(long number, long hash, List<Long> values) {
    public List<Row> rows() {
        List<Row> rows = new ArrayList<>();
        values.forEach(value -> rows.add(new Row(number, value)));
        return rows;
    }
}
