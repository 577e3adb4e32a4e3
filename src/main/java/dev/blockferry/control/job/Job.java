package dev.blockferry.control.job;

import dev.blockferry.engine.verify.Scope;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * @param exportId the job itself if it is an export, else the export that it operates on
 * @param exportName of the named export that it is or was part of
 * @param unreadable why this is not all that was stored, in which case it may be shown but not acted on
 */
public record Job(
        long id,
        JobKind kind,
        long exportId,
        @Nullable String exportName,
        Descriptor descriptor,
        Limits blocks,
        JobStatus status,
        String createdBy,
        Instant createdAt,
        Instant updatedAt,
        @Nullable Problem unreadable) {

    /** The blocks that an operation is limited to. */
    public record Limits(@Nullable Long first, @Nullable Long last) {
        public static final Limits NONE = new Limits(null, null);
    }

    public Scope scopeOf(TablePlan table) {
        return new Scope(
                Descriptor.optional(blocks.first()),
                Descriptor.optional(blocks.last()),
                Descriptor.optional(table.adoptThroughBlock()));
    }

    /** Unlike the id, never that of another job, not even after the control database has lost its newest rows. */
    public String identity() {
        return id + "@" + createdAt;
    }

    /** For messages: {@code job 4}, or {@code repair 9 of job 4}. */
    public String label() {
        return switch (kind) {
            case EXPORT -> "job " + id;
            case VERIFY -> "verify %d of job %d".formatted(id, exportId);
            case REPAIR -> "repair %d of job %d".formatted(id, exportId);
            case RESET -> "reset %d of job %d".formatted(id, exportId);
            case FLOOR -> "floor change %d of job %d".formatted(id, exportId);
            case UNKNOWN -> "operation %d of job %d".formatted(id, exportId);
        };
    }
}
