package dev.blockferry.control.job;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.engine.Confirmations;
import dev.blockferry.engine.Retention;
import dev.blockferry.engine.transition.Transition.OnVersionChange;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a job asks of all its tables.
 *
 * @param stateHeartbeatSecs null for the default of the worker and the destination
 * @param commitIntervalSecs null for the destination's default
 * @param maxStreams 0 for as many as pay, which a worker that does not know that takes for one
 * @param maxRowsPerSecond for each table, or 0 for no limit
 * @param verifyEverySecs left out when null, as is all that follows, so that workers which do not know it refuse only
 *     the jobs that have it
 * @param startBehindHead in place of {@code startBlock}; each table's plan has the block that it came to
 */
public record ExportOptions(
        @Nullable Long startBlock,
        @Nullable BlockBound endBlock,
        ReorgPolicy reorgPolicy,
        Confirmations confirmations,
        long maxReorgDepth,
        @Nullable Long stateHeartbeatSecs,
        @Nullable Long commitIntervalSecs,
        int maxStreams,
        long maxRowsPerSecond,
        OnVersionChange onVersionChange,
        boolean allowShrink,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean binaryAsHex,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long verifyEverySecs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long retainBlocks,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long retainDays,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Long startBehindHead) {
    public ExportOptions {
        confirmations = Objects.requireNonNullElse(confirmations, Confirmations.NONE);
    }

    Retention retention() {
        return new Retention(
                Descriptor.optional(retainBlocks),
                Optional.ofNullable(retainDays).map(Duration::ofDays));
    }
}
