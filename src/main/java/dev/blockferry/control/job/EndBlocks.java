package dev.blockferry.control.job;

import dev.blockferry.error.Fault;
import dev.blockferry.source.Chain;
import dev.blockferry.source.TableRef;
import org.jspecify.annotations.Nullable;

/** Turns an end block that counts from the head into a number. */
final class EndBlocks {
    private EndBlocks() {}

    static @Nullable Long resolve(@Nullable BlockBound end, TableRef table, @Nullable Chain chain) {
        if (end == null) {
            return null;
        }
        if (!end.fromHead()) {
            return end.blocks();
        }
        long head = chain == null ? -1 : head(table, chain);
        if (head < end.blocks()) {
            throw JobError.END_BLOCK_UNRESOLVED.because(
                    "end_block \"%s\" names no block of table %s, which %s. Give a block number, or leave the table out."
                            .formatted(end, table.name(), head < 0 ? "has no blocks yet" : "ends at block " + head));
        }
        return head - end.blocks();
    }

    /** The end of a chain that a missing or damaged file cuts short is not the head that an end block counts from. */
    private static long head(TableRef table, Chain chain) {
        Fault obstacle = chain.obstacle().orElse(null);
        if (obstacle == null) {
            return chain.blocks().last();
        }
        return chain.headAfterReorg()
                .orElseThrow(() -> JobError.END_BLOCK_UNRESOLVED.because(
                        "end_block counts from the head of table %s, which is hidden. Mend the source, or give a block number. %s: %s"
                                .formatted(table.name(), obstacle.code().name(), obstacle.message())));
    }
}
