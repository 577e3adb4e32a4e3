package dev.blockferry.parquet;

import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;

/** The {@code column=value} folders above a file. Spark and Hive leave these columns out of the file itself. */
record Partition(Map<String, String> folders) {
    private static final Partition NONE = new Partition(Map.of());
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    static Partition of(String path) {
        Map<String, String> folders = new LinkedHashMap<>();
        for (String folder : path.substring(0, path.lastIndexOf('/') + 1).split("/")) {
            int equals = folder.indexOf('=');
            if (equals > 0) {
                folders.put(unescape(folder.substring(0, equals)), unescape(folder.substring(equals + 1)));
            }
        }
        return folders.isEmpty() ? NONE : new Partition(folders);
    }

    Optional<String> value(String column) {
        return Optional.ofNullable(folders.get(column)).filter(value -> !value.equals(NULL));
    }

    /** As in Hive, a plus sign, and a percent sign that begins no escape, stand for themselves. */
    private static String unescape(String text) {
        return URLDecoder.decode(
                text.replaceAll("%(?![0-9a-fA-F]{2})", "%25").replace("+", "%2B"), StandardCharsets.UTF_8);
    }
}
