package dev.blockferry.control.job;

import dev.blockferry.destination.LoggedReorg;
import dev.blockferry.destination.Losses;
import dev.blockferry.engine.transition.RebuildStatus;
import dev.blockferry.source.SourceUsage;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a worker last saw of a table run. Times are by the worker's clock.
 *
 * @param usage under all the workers that have held the run
 */
public record Progress(
        Position position,
        Output output,
        Trouble trouble,
        @Nullable RebuildStatus rebuild,
        SourceUsage usage) {
    public static final Progress NONE = new Progress(
            new Position(null, null, null, null, null, null, null, null),
            new Output(0, Losses.NONE, 0, 0, null, 0, 0),
            new Trouble(null, null, null, null, null),
            null,
            SourceUsage.NONE);

    public Progress {
        usage = Objects.requireNonNullElse(usage, SourceUsage.NONE);
    }

    /**
     * @param blocksBehind from the position to the last block that the job may export now
     * @param behindSince when the oldest block that still waits was first seen
     */
    public record Position(
            @Nullable Long startBlock,
            @Nullable Long floor,
            @Nullable Long currentBlock,
            @Nullable Long sourceHead,
            @Nullable Long blocksBehind,
            @Nullable Instant behindSince,
            @Nullable Instant sourceAdvancedAt,
            @Nullable Instant progressedAt) {}

    /** By this job, under all the workers that have held the run. */
    public record Output(
            long rows,
            Losses losses,
            long reorgs,
            long retiredRows,
            @Nullable LoggedReorg lastReorg,
            double rowsPerSecond,
            double blocksPerSecond) {}

    /**
     * @param error what holds the table up now
     * @param lastError kept after the table has recovered
     * @param busySince when a step began that is taking unusually long
     */
    public record Trouble(
            @Nullable Problem error,
            @Nullable Problem lastError,
            @Nullable Instant lastErrorAt,
            @Nullable Instant nextRetryAt,
            @Nullable Instant busySince) {}

    public Progress with(Trouble changed) {
        return new Progress(position, output, changed, rebuild, usage);
    }

    /** What is left to say once a reset has emptied the table. */
    public Progress emptied() {
        return new Progress(NONE.position, NONE.output, NONE.trouble, null, usage);
    }

    /** Without what holds only while a worker runs the table. */
    public Progress atRest() {
        return new Progress(
                position,
                new Output(output.rows, output.losses, output.reorgs, output.retiredRows, output.lastReorg, 0, 0),
                new Trouble(trouble.error, trouble.lastError, trouble.lastErrorAt, null, null),
                rebuild,
                usage);
    }
}
