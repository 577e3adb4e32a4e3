package dev.blockferry.control.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;

/**
 * Where an export starts or ends: at a block, or a number of blocks behind the source's head when the job is created.
 *
 * @param blocks the block itself or, if {@code fromHead}, the distance
 */
public record BlockBound(long blocks, boolean fromHead) {
    private static final String LATEST = "latest";

    /** Only a string can be relative: a negative number is more likely a mistake. */
    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static BlockBound of(Object value) {
        String text = value.toString();
        if (text.equals(LATEST)) {
            return new BlockBound(0, true);
        }
        if (!text.matches(value instanceof String ? "-?[0-9]{1,18}" : "[0-9]{1,18}")) {
            throw new IllegalArgumentException(
                    "must be a block number, or one of the strings \"123\", \"latest\" and \"-100\"");
        }
        return new BlockBound(Math.abs(Long.parseLong(text)), text.startsWith("-"));
    }

    @JsonValue
    @Override
    public String toString() {
        if (!fromHead) {
            return Long.toString(blocks);
        }
        return blocks == 0 ? LATEST : "-" + blocks;
    }
}
