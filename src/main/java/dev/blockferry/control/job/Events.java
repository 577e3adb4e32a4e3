package dev.blockferry.control.job;

import dev.blockferry.destination.LoggedReorg;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** What happened to each job, and who did it. An event's type is a {@link JobStatus} or a {@link Type}. */
@Repository
public class Events {
    static final int KEPT_PER_JOB = 1000;
    private static final Duration KEPT_FOR = Duration.ofDays(30);

    private final JdbcClient jdbc;

    Events(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public enum Type {
        TABLE_RETRYING,
        TABLE_FAILED,
        TABLE_COMPLETED,
        TAKEOVER,
        REORG,
        SWITCHED,
        INDEX,
        OPERATION,
        STOP_FORCED,
        PROBLEM_BEGAN,
        PROBLEM_ENDED
    }

    public record Detail(
            @Nullable String table,
            @Nullable String message,
            @Nullable String errorCode,
            @Nullable LoggedReorg reorg) {
        public static final Detail NONE = new Detail(null, null, null, null);

        static Detail saying(String message) {
            return new Detail(null, message, null, null);
        }
    }

    public record Event(
            long id,
            Instant createdAt,
            String type,
            @Nullable String nodeId,
            @Nullable String actor,
            Detail detail) {}

    /** Oldest first. */
    public List<Event> ofJob(long jobId) {
        return jdbc.sql("SELECT * FROM blockferry.job_event WHERE job_id = ? ORDER BY id")
                .param(jobId)
                .query((row, _) -> new Event(
                        row.getLong("id"),
                        JsonColumns.instant(row, "created_at"),
                        row.getString("event_type"),
                        row.getString("node_id"),
                        row.getString("actor"),
                        Objects.requireNonNullElse(
                                JsonColumns.readIfPresent(row, "detail", Detail.class), Detail.NONE)))
                .list();
    }

    /** For the job of a table run, unless a failover has given its id to another. */
    public void byWorker(String workerId, long runId, UUID runUid, Type type, Detail detail) {
        jdbc.sql("""
                        INSERT INTO blockferry.job_event (job_id, event_type, node_id, detail)
                        SELECT job_id, ?, ?, ?::json FROM blockferry.table_run WHERE id = ? AND uid = ?""")
                .params(type.name(), workerId, JsonColumns.write(detail), runId, runUid)
                .update();
    }

    public void byActor(long jobId, Enum<?> type, String actor, Detail detail) {
        jdbc.sql("INSERT INTO blockferry.job_event (job_id, event_type, actor, detail) VALUES (?, ?, ?, ?::json)")
                .params(jobId, type.name(), actor, JsonColumns.write(detail))
                .update();
    }

    /** For a job that may be gone. */
    public void unlessDeleted(long jobId, Type type, @Nullable String actor, Detail detail) {
        jdbc.sql("""
                        INSERT INTO blockferry.job_event (job_id, event_type, actor, detail)
                        SELECT id, ?, ?::text, ?::json FROM blockferry.job WHERE id = ? FOR KEY SHARE SKIP LOCKED""")
                .param(type.name())
                .param(actor)
                .param(JsonColumns.write(detail))
                .param(jobId)
                .update();
    }

    /** What people did outlasts what workers saw: it does not age, and is the last to be crowded out. */
    public void trim() {
        jdbc.sql("""
                        DELETE FROM blockferry.job_event WHERE id IN (
                            SELECT id FROM (
                                SELECT *, row_number() OVER (PARTITION BY job_id ORDER BY actor IS NULL, id DESC) AS rank
                                FROM blockferry.job_event) ranked
                            WHERE rank > ? OR actor IS NULL AND created_at < now() - ? * interval '1 day')""").params(KEPT_PER_JOB, KEPT_FOR.toDays()).update();
    }
}
