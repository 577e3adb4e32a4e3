package dev.blockferry.parquet;

import dev.blockferry.rows.BlockRange;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * {@code <network>__<table>[__<label>]__<first>_to_<last>.parquet}.
 *
 * @param table with the label, since each label is a series of its own over the same blocks
 */
record CryoName(String network, String table, BlockRange blocks) {
    private static final Pattern FORM = Pattern.compile("(.+?)__(.+)__(\\d{1,18})_to_(\\d{1,18})\\.parquet");

    static Optional<CryoName> of(String path) {
        Matcher parts = FORM.matcher(path.substring(path.lastIndexOf('/') + 1));
        if (!parts.matches()) {
            return Optional.empty();
        }
        long first = Long.parseLong(parts.group(3));
        long last = Long.parseLong(parts.group(4));
        return first > last
                ? Optional.empty()
                : Optional.of(new CryoName(parts.group(1), parts.group(2), new BlockRange(first, last)));
    }

    boolean isSeriesOf(CryoName other) {
        return network.equals(other.network) && table.equals(other.table);
    }
}
