package dev.blockferry.source.amp;

import dev.blockferry.error.Fault;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * How much of the chain among the readable files is also the chain among all files. A bad file may be a leftover, which
 * must not stop the table, or the one that wins at its start, without which a stale fork would look canonical.
 *
 * @param links empty if not even the chain's start is certain
 * @param obstacle the bad file that probably hides what follows the links
 * @param rival the first bad file that could replace one of the links, though too little suggests that it does
 * @param forkHead where the obstacle is an unfinished reorg, the new fork's last block
 */
record UsableChain(
        Links links, @Nullable Fault obstacle, @Nullable BadFile rival, OptionalLong forkHead) {
    UsableChain(Links links, @Nullable Fault obstacle, @Nullable BadFile rival) {
        this(links, obstacle, rival, OptionalLong.empty());
    }

    static UsableChain of(Segments segments, Collection<BadFile> badFiles, OptionalLong startBlock) {
        Links links = segments.canonical();
        List<BadFile> sorted = badFiles.stream()
                .sorted(Comparator.comparingLong(BadFile::start))
                .toList();
        if (links.isEmpty()) {
            return new UsableChain(
                    links, sorted.isEmpty() ? null : sorted.getFirst().fault(), null);
        }
        long start = links.getFirst().segment().start();
        BadFile rival = null;
        Fault obstacle = null;
        for (BadFile bad : sorted) {
            if (bad.start() == BadFile.UNKNOWN) {
                continue;
            }
            if (bad.start() < start) {
                if (start > startBlock.orElse(-1)) {
                    return new UsableChain(Links.NONE, bad.fault(), null);
                }
                continue;
            }
            int at = links.firstWhere(link -> link.segment().end() >= bad.start());
            if (at == links.size()) {
                return new UsableChain(links, bad.fault(), rival);
            }
            if (probablyWins(bad, at, segments)) {
                return new UsableChain(links.prefix(at), bad.fault(), rival);
            }
            if (bad.createdAt() == null
                    && bad.start() <= links.get(at).segment().start()) {
                rival = rival == null ? bad : rival;
                obstacle = obstacle == null && isLatest(bad, links) ? bad.fault() : obstacle;
            }
        }
        return new UsableChain(links, obstacle, rival);
    }

    /** Against the link at this index, which covers its start. */
    private static boolean probablyWins(BadFile bad, int at, Segments segments) {
        Links links = segments.canonical();
        Segment contested = links.get(at).segment();
        boolean startsAlike = bad.start() <= contested.start();
        if (bad.createdAt() != null) {
            return startsAlike && bad.createdAt().isAfter(contested.createdAt());
        }
        // Later files that link to nothing give it away, also where a derived table's file is named above its start.
        return segments.hasNewerStrandedAfter(bad.start())
                || (startsAlike && at == links.size() - 1 && isLatest(bad, links));
    }

    /** A chain that has grown since the bad file was written is alive, whatever that file held. */
    private static boolean isLatest(BadFile bad, Links links) {
        return !bad.modified()
                .isBefore(links.getLast().segment().file().stored().modified());
    }

    boolean isSame(UsableChain other) {
        return links.isSame(other.links)
                && Objects.equals(obstacle, other.obstacle)
                && Objects.equals(rival, other.rival)
                && forkHead.equals(other.forkHead);
    }
}
