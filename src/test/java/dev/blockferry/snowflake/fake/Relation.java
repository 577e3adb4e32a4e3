package dev.blockferry.snowflake.fake;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** A table or a view, as the catalog knows it. */
final class Relation {
    record Column(ColumnType type, boolean nullable, String defaultValue) {}

    /** Empty for a view. */
    final Map<String, Column> columns = new LinkedHashMap<>();

    final Set<String> grants = new HashSet<>();
    final Set<String> loadedFiles = new HashSet<>();
    String viewText;
    String comment = "";
    String policy;

    boolean isView() {
        return viewText != null;
    }
}
