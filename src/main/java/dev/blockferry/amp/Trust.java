package dev.blockferry.amp;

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
 * @param rival the first bad file that could replace one of the links, though nothing suggests that it does
 */
record Trust(Links links, @Nullable Fault obstacle, @Nullable BadFile rival) {
    static Trust of(Segments segments, Collection<BadFile> badFiles, OptionalLong startBlock) {
        Links links = segments.canonical();
        List<BadFile> sorted = badFiles.stream()
                .sorted(Comparator.comparingLong(BadFile::start))
                .toList();
        if (links.isEmpty()) {
            return new Trust(links, sorted.isEmpty() ? null : sorted.getFirst().fault(), null);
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
                    return new Trust(Links.NONE, bad.fault(), null);
                }
                continue;
            }
            int at = links.firstWhere(link -> link.segment().end() >= bad.start());
            if (at == links.size()) {
                return new Trust(links, bad.fault(), rival);
            }
            Segment contested = links.get(at).segment();
            // A derived table's file can be named above its start, so one that was never read may be anywhere in here.
            boolean couldWin = bad.createdAt() == null
                    || (bad.start() <= contested.start() && bad.createdAt().isAfter(contested.createdAt()));
            if (couldWin && (bad.createdAt() != null || segments.hasNewerStrandedAfter(bad.start()))) {
                return new Trust(links.prefix(at), bad.fault(), rival);
            }
            if (couldWin && bad.start() <= contested.start()) {
                rival = rival == null ? bad : rival;
                obstacle = at == links.size() - 1 ? bad.fault() : null;
            }
        }
        return new Trust(links, obstacle, rival);
    }

    boolean isSame(Trust other) {
        return links.isSame(other.links) && Objects.equals(obstacle, other.obstacle) && Objects.equals(rival, other.rival);
    }
}
