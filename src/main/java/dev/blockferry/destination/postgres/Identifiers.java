package dev.blockferry.destination.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Collection;
import java.util.Optional;
import java.util.stream.Collectors;

/** Puts users' text into SQL as text. */
final class Identifiers {
    private static final int MAX_BYTES = 63;

    private Identifiers() {}

    /** Why PostgreSQL would not keep this name as it is. */
    static Optional<String> flaw(String name) {
        if (name.isEmpty()) {
            return Optional.of("is empty");
        }
        if (name.indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(name)) {
            return Optional.of("holds a character that PostgreSQL cannot store");
        }
        if (name.getBytes(UTF_8).length > MAX_BYTES) {
            return Optional.of("is longer than the " + MAX_BYTES + " bytes that PostgreSQL keeps of a name");
        }
        return Optional.empty();
    }

    /** As much of the stem as leaves room for the suffix, and the suffix. */
    static String fitted(String stem, String suffix) {
        CharBuffer rest = CharBuffer.wrap(stem);
        UTF_8.newEncoder().encode(rest, ByteBuffer.allocate(MAX_BYTES - suffix.getBytes(UTF_8).length), true);
        return stem.substring(0, rest.position()) + suffix;
    }

    static String quote(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }

    static String quote(String schema, String name) {
        return quote(schema) + "." + quote(name);
    }

    static String quoteAll(Collection<String> names) {
        return names.stream().map(Identifiers::quote).collect(Collectors.joining(", "));
    }

    /** For statements that take no parameters. Means the same under any {@code standard_conforming_strings}. */
    static String literal(String text) {
        String quoted = "'" + text.replace("'", "''") + "'";
        return text.contains("\\") ? "E" + quoted.replace("\\", "\\\\") : quoted;
    }
}
