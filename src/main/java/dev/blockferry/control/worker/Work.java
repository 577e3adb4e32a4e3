package dev.blockferry.control.worker;

import dev.blockferry.destination.Ledger;
import dev.blockferry.engine.Step;
import dev.blockferry.engine.TableState;
import dev.blockferry.engine.transition.RebuildStatus;
import dev.blockferry.error.Fault;
import dev.blockferry.source.SourceUsage;
import org.jspecify.annotations.Nullable;

/** What a table run does: an export or an operation. One thread steps it, and any may observe it. */
interface Work extends AutoCloseable {
    Step step();

    /** Gives up the claim, and the connections and memory that are held between steps. */
    void release();

    Observation observe();

    /** Has the calls since it was last asked, also once the work is closed. */
    SourceUsage takeUsage();

    @Override
    void close();

    /**
     * Null stands for what is not known yet.
     *
     * @param goal the last block that the work may reach now
     * @param totals this job's share
     * @param obstacle why the work waits
     */
    record Observation(
            TableState state,
            @Nullable Long startBlock,
            @Nullable Long floor,
            @Nullable Long currentBlock,
            @Nullable Long sourceHead,
            @Nullable Long goal,
            Ledger.@Nullable Totals totals,
            @Nullable Fault obstacle,
            @Nullable RebuildStatus rebuild) {
        static final Observation NOTHING =
                new Observation(TableState.PENDING, null, null, null, null, null, null, null, null);
    }
}
