package dev.blockferry.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.simulation.Warehouse.Stored;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * What a table must hold after each commit, worked out from the chain's blocks and the committed position alone. It
 * knows nothing of digests, checkpoints or corrections.
 *
 * @param chain the blocks up to the position
 * @param orphans rows of replaced blocks that the policy keeps
 */
record Model(ReorgPolicy policy, long floor, List<Block> chain, List<Row> orphans, List<Stored> stored) {
    static Model empty(ReorgPolicy policy, long floor) {
        return new Model(policy, floor, List.of(), List.of(), List.of());
    }

    /** Checks the table after a commit that recorded {@code position} from a listing of {@code listed}. */
    Model after(List<Block> listed, long position, List<Stored> found) {
        long fork = firstChange(listed);
        List<Row> replaced = rows(chain, fork);
        List<Block> next = listed.subList(0, (int) position + 1);
        if (next.size() < chain.size() || !replaced.isEmpty()) {
            assertThat(MemorySource.commonLength(chain, listed))
                    .as("a source that is merely shorter must change nothing")
                    .isLessThan(Math.min(chain.size(), listed.size()));
        }

        List<Row> live = rows(next, floor);
        List<Row> kept = new ArrayList<>(orphans);
        if (policy != ReorgPolicy.REPLACE) {
            kept.addAll(replaced);
        }
        List<Row> unflagged = new ArrayList<>(live);
        if (policy == ReorgPolicy.APPEND) {
            // An orphan that the chain has again is that row, not a second copy.
            rows(next, Math.min(fork, chain.size())).forEach(kept::remove);
            unflagged.addAll(kept);
        }
        requireEqual(select(found, false), sorted(unflagged), "rows at position " + position);
        requireEqual(
                select(found, true),
                policy == ReorgPolicy.SOFT_DELETE ? sorted(kept) : List.of(),
                "flagged rows at position " + position);

        Set<String> identities = found.stream().map(Stored::identity).collect(Collectors.toSet());
        assertThat(stored.stream()
                        .filter(row -> policy == ReorgPolicy.APPEND
                                || row.retired()
                                || row.row().block() < fork)
                        .filter(row -> !identities.contains(row.identity())))
                .as("rows of unchanged blocks that were written again")
                .isEmpty();
        return new Model(policy, floor, next, kept, found);
    }

    private static void requireEqual(List<Row> found, List<Row> expected, String what) {
        // Only a failure pays for the slow assertion that names the rows.
        if (!found.equals(expected)) {
            assertThat(found).as(what).containsExactlyElementsOf(expected);
        }
    }

    private long firstChange(List<Block> listed) {
        for (int block = (int) floor; block < chain.size(); block++) {
            if (block < listed.size()
                    && chain.get(block).hash() == listed.get(block).hash()) {
                continue;
            }
            if (block >= listed.size()
                    || !sorted(chain.get(block).rows())
                            .equals(sorted(listed.get(block).rows()))) {
                return block;
            }
        }
        return Long.MAX_VALUE;
    }

    private List<Row> rows(List<Block> blocks, long from) {
        return blocks.stream()
                .filter(block -> block.number() >= Math.max(from, floor))
                .flatMap(block -> block.rows().stream())
                .toList();
    }

    private static List<Row> select(List<Stored> rows, boolean retired) {
        return sorted(rows.stream()
                .filter(row -> row.retired() == retired)
                .map(Stored::row)
                .toList());
    }

    private static List<Row> sorted(List<Row> rows) {
        return rows.stream().sorted().toList();
    }
}
