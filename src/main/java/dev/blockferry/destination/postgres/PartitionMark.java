package dev.blockferry.destination.postgres;

import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Says that Blockferry makes a table's partitions. It is a line of the table's comment, so that it outlasts a reset and
 * reaches jobs that do not ask for partitions.
 *
 * @param blocks how many each new partition spans
 * @param expiredBelow partitions that end below this block are to be dropped, and never take rows again
 */
record PartitionMark(long blocks, long expiredBelow) {
    private static final Pattern LINE =
            Pattern.compile("blockferry partitions: ([1-9]\\d{0,17}) blocks each(?:, expired below (\\d{1,18}))?");

    static Optional<PartitionMark> in(String comment) {
        return comment.lines().flatMap(line -> parse(line).stream()).findFirst();
    }

    /** The comment with this mark, or none, in place of any other. */
    static String with(Optional<PartitionMark> mark, String comment) {
        return Stream.concat(
                        comment.lines().filter(old -> parse(old).isEmpty()), mark.map(PartitionMark::line).stream())
                .collect(Collectors.joining("\n"));
    }

    /** The statement that moves the table's mark. Hold its SHARE UPDATE EXCLUSIVE lock since its comment was read. */
    String expireBelow(Relation table, long block) {
        return Relation.commentDdl(table.sql(), with(Optional.of(new PartitionMark(blocks, block)), table.comment()));
    }

    private String line() {
        return "blockferry partitions: " + blocks + " blocks each"
                + (expiredBelow > 0 ? ", expired below " + expiredBelow : "");
    }

    private static Optional<PartitionMark> parse(String line) {
        return Optional.of(LINE.matcher(line))
                .filter(match -> match.matches())
                .map(match -> new PartitionMark(
                        Long.parseLong(match.group(1)), match.group(2) == null ? 0 : Long.parseLong(match.group(2))));
    }
}
