package dev.blockferry.source.amp;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The readable files of a table, and the canonical chain among them. Amp chooses it in one pass over the sorted files
 * without backtracking, so a change can only affect what sorts after it, and only that is passed over again.
 */
final class Segments {
    /** How far back the parent of a file is looked for. A miss only shows a gap where there is an abandoned fork. */
    private static final int PARENT_SEARCH = 64;

    private final Map<String, Segment> byName = new ConcurrentHashMap<>();
    private final NavigableSet<Segment> sorted = new TreeSet<>(Segment.ORDER);
    private final NavigableSet<Segment> byAge = new TreeSet<>(Segment.BY_AGE);
    private Links chain = Links.NONE;
    private @Nullable Segment firstChange;

    void add(Segment segment) {
        byName.put(segment.name(), segment);
        sorted.add(segment);
        byAge.add(segment);
        changed(segment);
    }

    @Nullable
    Segment remove(String name) {
        Segment segment = byName.remove(name);
        if (segment != null) {
            sorted.remove(segment);
            byAge.remove(segment);
            if (wasChosen(segment)) {
                changed(segment);
            }
        }
        return segment;
    }

    private void changed(Segment segment) {
        if (firstChange == null || Segment.ORDER.compare(segment, firstChange) < 0) {
            firstChange = segment;
        }
    }

    private int position(Segment segment) {
        return chain.firstWhere(link -> Segment.ORDER.compare(link.segment(), segment) >= 0);
    }

    private boolean wasChosen(Segment segment) {
        int at = position(segment);
        return at < chain.size() && chain.get(at).segment().equals(segment);
    }

    Links canonical() {
        if (firstChange != null) {
            int kept = position(firstChange);
            List<Segment> tail = new ArrayList<>();
            Segment last = kept == 0 ? null : chain.get(kept - 1).segment();
            for (Segment segment : sorted.tailSet(firstChange, true)) {
                if (last == null || segment.follows(last)) {
                    last = segment;
                    if (tail.isEmpty()
                            && kept < chain.size()
                            && chain.get(kept).segment().equals(segment)) {
                        kept++;
                    } else {
                        tail.add(segment);
                    }
                }
            }
            chain = chain.prefix(kept).plus(tail);
            firstChange = null;
        }
        return chain;
    }

    /** Whether a file that starts after the block was written after the canonical head, and yet is not canonical. */
    boolean hasNewerStrandedAfter(long block) {
        return byAge.tailSet(canonical().getLast().segment(), false).stream()
                .anyMatch(segment -> segment.start() > block && !wasChosen(segment));
    }

    /** A file past the canonical head that is waiting for its link, rather than left over from an abandoned fork. */
    Optional<Segment> pastGap() {
        Segment head = canonical().getLast().segment();
        for (Segment segment : sorted.tailSet(head, false)) {
            if (segment.start() > head.end()) {
                boolean abandoned = segment.createdAt().isBefore(head.createdAt()) && hasParent(segment);
                return abandoned
                        ? Optional.of(byAge.getLast()).filter(s -> s.start() > head.end())
                        : Optional.of(segment);
            }
        }
        return Optional.empty();
    }

    /**
     * The last block of the files that wait for their link, if they leave out no block. Amp then has written a new fork's
     * head, and is working back to where it branches off.
     */
    OptionalLong forkHead(Segment pastGap) {
        Segment head = canonical().getLast().segment();
        long last = head.end();
        for (Segment segment : sorted.tailSet(head, false)) {
            if (!segment.createdAt().isBefore(pastGap.createdAt())) {
                if (segment.start() > last + 1) {
                    return OptionalLong.empty();
                }
                last = Math.max(last, segment.end());
            }
        }
        return OptionalLong.of(last);
    }

    private boolean hasParent(Segment segment) {
        int left = PARENT_SEARCH;
        for (Segment earlier : sorted.headSet(segment, false).descendingSet()) {
            if (segment.follows(earlier) || left-- == 0) {
                return left >= 0;
            }
        }
        return false;
    }

    /** Whether any file, canonical or not, ends or begins at this hash. Unlike the rest, thread-safe, and slow. */
    boolean knows(String hash) {
        return byName.values().stream()
                .anyMatch(s -> s.endHash().equals(hash) || s.parentHash().equals(hash));
    }
}
