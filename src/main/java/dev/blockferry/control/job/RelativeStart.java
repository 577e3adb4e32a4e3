package dev.blockferry.control.job;

import dev.blockferry.source.Chain;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Resolves a start such as "latest" or "-1000". The tables of a network get the same block, so that they can be joined. */
final class RelativeStart {
    private final long behindHead;
    private final List<String> tables;
    private final Function<String, Optional<Chain>> listings;
    private final Map<String, Long> kept;

    /** @param earlier the job that this one succeeds, whose blocks hold for as long as the same start is asked for */
    RelativeStart(
            Descriptor export,
            List<String> tables,
            Function<String, Optional<Chain>> listings,
            @Nullable Descriptor earlier) {
        behindHead = Objects.requireNonNull(export.options().startBehindHead());
        this.tables = tables;
        this.listings = listings;
        kept = earlier != null
                        && earlier.dataset().equals(export.dataset())
                        && Objects.equals(earlier.options().startBehindHead(), behindHead)
                ? earlier.tables().stream()
                        .collect(
                                Collectors.toMap(TablePlan::table, table -> Objects.requireNonNull(table.startBlock())))
                : Map.of();
    }

    long of(String table) {
        Long own = kept.get(table);
        if (own != null) {
            return own;
        }
        // A table without blocks has no network yet, and goes with the others.
        Optional<List<String>> networks = listings.apply(table).map(Chain::networks);
        List<String> peers = tables.stream()
                .filter(other -> networks.isEmpty()
                        || listings.apply(other).map(Chain::networks).equals(networks))
                .toList();
        return peers.stream()
                .map(kept::get)
                .filter(Objects::nonNull)
                .min(Long::compare)
                .orElseGet(() -> fromLowestHead(peers));
    }

    private long fromLowestHead(List<String> peers) {
        long head = peers.stream()
                .flatMap(table -> listings.apply(table).stream())
                .mapToLong(chain -> chain.blocks().last())
                .min()
                .orElseThrow(() -> JobError.START_BLOCK_UNRESOLVED.because(
                        "start_block \"%s\" names no block, since no table has blocks yet. Give a block number, or leave it out."
                                .formatted(new BlockBound(behindHead, true))));
        return Math.max(0, head - behindHead);
    }
}
