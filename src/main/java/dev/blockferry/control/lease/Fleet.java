package dev.blockferry.control.lease;

import dev.blockferry.control.job.JsonColumns;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** The workers that have sent a heartbeat. One that shuts down leaves at once; one that dies is listed for an hour. */
@Repository
public class Fleet {
    private final JdbcClient jdbc;

    Fleet(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public record Member(
            String id,
            String version,
            int format,
            Instant registeredAt,
            Instant heartbeatAt,
            boolean alive,
            int tableRuns) {}

    public List<Member> members() {
        return jdbc.sql("""
                        SELECT *, expires_at > now() AS alive,
                               (SELECT count(*) FROM blockferry.table_run WHERE active AND worker_id = w.id) AS runs
                        FROM blockferry.worker w ORDER BY alive DESC, id""")
                .query((row, _) -> new Member(
                        row.getString("id"),
                        row.getString("version"),
                        row.getInt("format"),
                        JsonColumns.instant(row, "registered_at"),
                        JsonColumns.instant(row, "heartbeat_at"),
                        row.getBoolean("alive"),
                        row.getInt("runs")))
                .list();
    }

    /**
     * A table that a worker has, or had when it died.
     *
     * @param jobId of the export, also where an operation runs on its table
     * @param takenBy the worker that took it from the dead one, if any has yet
     */
    public record Placement(
            String workerId,
            long jobId,
            @Nullable Long operationId,
            @Nullable String export,
            String table,
            @Nullable String takenBy,
            @Nullable Instant takenAt) {}

    /** By job and table. */
    public List<Placement> placements() {
        // Materialized, because the details of other events may hold a NUL, which ->> refuses.
        return jdbc.sql("""
                        WITH dead AS (
                            SELECT id FROM blockferry.worker WHERE expires_at <= now()
                        ), takeover AS MATERIALIZED (
                            SELECT * FROM blockferry.job_event WHERE event_type = 'TAKEOVER' AND EXISTS (TABLE dead)
                        ), placed (worker_id, job_id, table_name, taken_by, taken_at) AS (
                            SELECT worker_id, job_id, table_name, NULL, NULL
                            FROM blockferry.table_run WHERE active AND worker_id IS NOT NULL
                            UNION ALL
                            SELECT dead.id, job_id, detail ->> 'table', node_id, created_at
                            FROM takeover JOIN dead ON dead.id = detail ->> 'predecessor'
                        )
                        SELECT DISTINCT ON (p.job_id, table_name, worker_id)
                               p.*, e.id AS export_job_id, nullif(j.id, e.id) AS operation_id, e.export_name
                        FROM placed p JOIN blockferry.job j ON j.id = p.job_id
                            JOIN blockferry.job e ON e.id = coalesce(j.export_id, j.id)
                        ORDER BY p.job_id, table_name, worker_id, taken_at DESC NULLS FIRST""")
                .query((row, _) -> new Placement(
                        row.getString("worker_id"),
                        row.getLong("export_job_id"),
                        row.getObject("operation_id", Long.class),
                        row.getString("export_name"),
                        row.getString("table_name"),
                        row.getString("taken_by"),
                        row.getString("taken_by") == null ? null : JsonColumns.instant(row, "taken_at")))
                .list();
    }

    void forgetTheDead() {
        jdbc.sql("DELETE FROM blockferry.worker WHERE expires_at < now() - interval '1 hour'")
                .update();
    }
}
