package dev.blockferry.destination;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;

/**
 * A destination table and the source that owns it. The table's mark names the dataset, the source table and the
 * provider's state schema, but no version.
 *
 * @param dataset {@code namespace/name}
 */
public record Target(String table, String dataset, String sourceTable) {
    /** Leaves room for the suffix, and for those that a destination adds, in the shortest limit on names. */
    private static final int STEM_BYTES = 32;

    private static final int ID_LENGTH = 8;

    /** The table beside this one that a rebuild fills. The same identity gives the same table. */
    public Target rebuild(String identity) {
        return named(rebuildPrefix() + id(identity));
    }

    public Target named(String name) {
        return new Target(name, dataset, sourceTable);
    }

    /** What the names of this table's rebuilds begin with, and those of no other table's. */
    public String rebuildPrefix() {
        String stem = table;
        if (stem.getBytes(UTF_8).length > STEM_BYTES) {
            while (stem.getBytes(UTF_8).length > STEM_BYTES - ID_LENGTH) {
                stem = stem.substring(0, stem.offsetByCodePoints(stem.length(), -1));
            }
            stem += id(table);
        }
        return stem + "__rebuild_";
    }

    /** The table's name, or the start of the one that it will have if it is a rebuild's. */
    public String tableOnceSwitched() {
        return table.replaceFirst("__rebuild_\\p{XDigit}{" + ID_LENGTH + "}$", "");
    }

    /** Whether what follows {@link #rebuildPrefix} in a name is the id of a rebuild, in either case. */
    public static boolean isRebuildId(String suffix) {
        return suffix.matches("\\p{XDigit}{" + ID_LENGTH + "}");
    }

    private static String id(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().substring(0, ID_LENGTH);
    }
}
