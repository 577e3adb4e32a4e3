package dev.blockferry.control.lease;

import dev.blockferry.control.job.Baseline;
import dev.blockferry.control.job.JsonColumns;
import dev.blockferry.control.job.Progress;
import dev.blockferry.control.job.ProgressHistory;
import dev.blockferry.engine.TableState;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** What a worker asks of the control database. Times are the database's, and every write names its lease. */
@Repository
public class Leases {
    /** How long a run is left to a worker with a better claim before any worker may take it. */
    private static final Duration COURTESY = Duration.ofSeconds(1);

    /** The same for a worker that has other tables of the shared read, and longer than it takes one to shut down. */
    private static final Duration READER_COURTESY = Duration.ofSeconds(5);

    /** So that workers which poll at once each get some. Tables that share a read do not count. */
    private static final int LEASES_PER_POLL = 32;

    private static final String HELD =
            " WHERE id = :run AND uid = :uid AND worker_id = :worker AND lease_version = :version AND active";

    /** Whether a write may still reach the run's table, given its holder's {@link Fencing}. */
    private static final String AT_LARGE =
            "(:fencing = 'IN_DOUBT' OR :fencing = 'UNCLAIMED' AND writer_at_large) AND access <> 'READER'";

    private static final String RUNNABLE =
            "format <= " + JsonColumns.FORMAT + " AND access <> 'SUCCESSOR' AND uid <> ALL (:declined::uuid[])";

    private final JdbcClient jdbc;

    Leases(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** @param reportNumber of the last report that the database has */
    public record Assignment(Lease lease, boolean stopRequested, boolean stopUnacknowledged, long reportNumber) {}

    public record Report(Lease lease, TableState state, Progress progress) {}

    /** Renews all of a worker's leases, registering it if need be, and returns them. */
    public List<Assignment> heartbeat(String workerId, String version, Duration lease) {
        return jdbc.sql("""
                        WITH beat AS (
                            INSERT INTO blockferry.worker (id, version, format, expires_at)
                            VALUES (:worker, :release, :format, now() + :lease * interval '1 millisecond')
                            ON CONFLICT (id) DO UPDATE SET heartbeat_at = now(), expires_at = excluded.expires_at)
                        SELECT r.id, r.uid, r.job_id, r.worker_id, r.lease_version, r.report_number,
                               j.stop_requested_at IS NOT NULL AS stop, j.status = 'STOP_REQUESTED' AS unacknowledged
                        FROM blockferry.table_run r JOIN blockferry.job j ON j.id = r.job_id
                        WHERE r.active AND r.worker_id = :worker ORDER BY r.id""")
                .param("worker", workerId)
                .param("release", version)
                .param("format", JsonColumns.FORMAT)
                .param("lease", lease.toMillis())
                .query((row, number) -> new Assignment(
                        lease(row, number),
                        row.getBoolean("stop"),
                        row.getBoolean("unacknowledged"),
                        row.getLong("report_number")))
                .list();
    }

    /** Cheap enough to ask many times a second. Runs of dead workers do not count. */
    public boolean anyUnassigned(Collection<UUID> declined) {
        return jdbc.sql("SELECT EXISTS (SELECT FROM blockferry.table_run WHERE active AND worker_id IS NULL AND "
                        + RUNNABLE + ")")
                .param("declined", texts(declined))
                .query(Boolean.class)
                .single();
    }

    /**
     * Takes the worker's share of each job's free runs, and any run that has been free for a while. A repair goes to
     * the worker that runs its host, and a job's tables that share a read go to one worker. They are
     * taken all at once and under a lock, since two workers would otherwise each get some.
     *
     * @param busy whether to leave fresh runs to other workers, if there are any
     * @param declined runs that the worker has found it cannot read
     */
    public List<Lease> acquire(String workerId, int limit, boolean busy, Collection<UUID> declined) {
        return jdbc.sql("""
                        WITH fleet AS (
                            SELECT count(*) AS size FROM blockferry.worker WHERE expires_at > now()
                            HAVING bool_or(id = :worker)
                        ), runs AS (
                            SELECT *, count(*) OVER job AS total, count(*) FILTER (WHERE holder = :worker) OVER job AS mine,
                                   row_number() OVER (PARTITION BY job_id, holder ORDER BY id) AS rank,
                                   bool_or(holder = :worker) FILTER (WHERE shares_read) OVER job AS read_here
                            FROM (SELECT a.*, t.shares_read
                                  FROM blockferry.active_run a JOIN blockferry.table_run t USING (id)) active
                            WINDOW job AS (PARTITION BY job_id)
                        ), wanted AS (
                            SELECT r.id, r.lease_version, r.job_id, r.shares_read
                            FROM runs r CROSS JOIN fleet
                                JOIN blockferry.job j ON j.id = r.job_id AND j.stop_requested_at IS NULL
                                LEFT JOIN runs host ON host.id = r.host_id
                            WHERE r.holder IS NULL AND CASE
                                WHEN host.id IS NOT NULL THEN host.holder = :worker
                                WHEN r.shares_read AND r.read_here IS NOT NULL
                                    THEN r.read_here OR r.free_since < now() - :readerCourtesy * interval '1 millisecond'
                                WHEN fleet.size = 1 OR r.free_since < now() - :courtesy * interval '1 millisecond' THEN true
                                WHEN r.shares_read THEN NOT :busy
                                ELSE NOT :busy AND r.mine + r.rank <= ceil(r.total::numeric / fleet.size) END
                        ), single AS (
                            SELECT r.id, r.worker_id AS predecessor
                            FROM blockferry.table_run r JOIN wanted USING (id, lease_version)
                            WHERE r.active AND NOT r.shares_read AND %1$s
                            ORDER BY r.id LIMIT least(:limit, :perPoll) FOR NO KEY UPDATE OF r SKIP LOCKED
                        ), won AS MATERIALIZED (
                            SELECT job_id FROM (SELECT DISTINCT job_id FROM wanted WHERE shares_read) jobs
                            WHERE pg_try_advisory_xact_lock('blockferry.table_run'::regclass::oid::int, hashint8(job_id))
                        ), together AS (
                            SELECT r.id, r.worker_id AS predecessor
                            FROM blockferry.table_run r JOIN wanted USING (id, lease_version)
                            WHERE r.active AND r.shares_read AND r.job_id IN (TABLE won) AND %1$s
                            ORDER BY r.id LIMIT :limit - (SELECT count(*) FROM single) FOR NO KEY UPDATE OF r SKIP LOCKED
                        ), taken AS (
                            TABLE single UNION ALL TABLE together
                        ), leased AS (
                            UPDATE blockferry.table_run r
                            SET worker_id = :worker, lease_version = lease_version + 1,
                                writer_at_large = writer_at_large OR predecessor IS NOT NULL
                            FROM taken WHERE r.id = taken.id
                            RETURNING r.id, r.uid, r.job_id, r.table_name, r.worker_id, r.lease_version, predecessor
                        ), noted AS (
                            INSERT INTO blockferry.job_event (job_id, event_type, node_id, detail)
                            SELECT job_id, 'TAKEOVER', worker_id, json_build_object(
                                'table', table_name, 'predecessor', predecessor,
                                'message', 'Worker ' || predecessor || ' fell silent.')
                            FROM leased WHERE predecessor IS NOT NULL
                        )
                        SELECT * FROM leased ORDER BY id""".formatted(RUNNABLE))
                .param("declined", texts(declined))
                .param("worker", workerId)
                .param("limit", limit)
                .param("perPoll", LEASES_PER_POLL)
                .param("busy", busy)
                .param("readerCourtesy", READER_COURTESY.toMillis())
                .param("courtesy", COURTESY.toMillis())
                .query(Leases::lease)
                .list();
    }

    /** Whether the run is still this worker's, and nobody has asked it to stop. */
    public boolean mayWrite(Lease lease) {
        return jdbc.sql("""
                        SELECT EXISTS (
                            SELECT FROM blockferry.active_run r JOIN blockferry.job j ON j.id = r.job_id
                                JOIN blockferry.table_run t ON t.id = r.id
                            WHERE r.id = ? AND t.uid = ? AND r.holder = ? AND r.lease_version = ?
                              AND j.stop_requested_at IS NULL)""")
                .params(lease.runId(), lease.runUid(), lease.workerId(), lease.version())
                .query(Boolean.class)
                .single();
    }

    /**
     * Stores the progress of any number of runs, with a sample for their history. A final state ends the run. Reports
     * under a lease that has ended are dropped.
     *
     * @param number comes back with each heartbeat
     * @return how many were stored
     */
    public int report(List<Report> reports, long number) {
        return jdbc.sql("""
                        WITH stored AS (
                            UPDATE blockferry.table_run r
                            SET state = report.state, progress = report.progress::json, report_number = :number
                            FROM unnest(:runs::bigint[], :uids::uuid[], :workers::text[], :versions::bigint[],
                                        :states::text[], :progress::text[], :samples::text[])
                                AS report (id, uid, worker_id, version, state, progress, sample)
                            WHERE r.id = report.id AND r.uid = report.uid AND r.worker_id = report.worker_id
                              AND r.lease_version = report.version AND r.active
                            RETURNING r.id, report.sample)
                        INSERT INTO blockferry.run_sample (run_id, slot, at, sample)
                        SELECT id, floor(extract(epoch FROM now()) / :width)::bigint % :slots, now(), sample::json FROM stored
                        ON CONFLICT (run_id, slot) DO UPDATE SET at = excluded.at, sample = excluded.sample""")
                .param("runs", column(reports, report -> report.lease().runId()))
                .param("workers", column(reports, report -> report.lease().workerId()))
                .param("versions", column(reports, report -> report.lease().version()))
                .param("states", column(reports, Report::state))
                .param("progress", column(reports, report -> JsonColumns.write(report.progress())))
                .param("uids", column(reports, report -> report.lease().runUid()))
                .param("number", number)
                .param(
                        "samples",
                        column(reports, report -> JsonColumns.write(ProgressHistory.Sample.of(report.progress()))))
                .param("width", ProgressHistory.SLOT.toSeconds())
                .param("slots", ProgressHistory.SLOTS)
                .update();
    }

    public boolean saveBaseline(Lease lease, Baseline baseline) {
        return set(lease, "baseline = :value::json")
                        .param("value", JsonColumns.write(baseline))
                        .update()
                == 1;
    }

    public boolean saveTaskState(Lease lease, String json) {
        return set(lease, "task_state = :value::json").param("value", json).update() == 1;
    }

    /** Whether the table must be fenced before the run may complete or fail. */
    public boolean hasWriterAtLarge(Lease lease, Fencing fencing) {
        return under(lease, "SELECT EXISTS (SELECT FROM blockferry.table_run" + HELD + " AND " + AT_LARGE + ")")
                .param("fencing", fencing.name())
                .query(Boolean.class)
                .single();
    }

    /** For a runner that was given up while it may still write. Whoever holds the run now, if anyone does. */
    public void leaveWriterAtLarge(Lease lease) {
        jdbc.sql("UPDATE blockferry.table_run SET writer_at_large = true WHERE id = ? AND uid = ? AND active")
                .params(lease.runId(), lease.runUid())
                .update();
    }

    /**
     * Gives up a run whose export is closed: to an heir, who learns of it by its next heartbeat, or to anyone. Nothing
     * else clears {@code writer_at_large}, so the run is never free with a commit in doubt and no mark of it.
     */
    public void release(Lease lease, @Nullable String heir, Fencing fencing) {
        set(
                        lease,
                        "worker_id = :heir::text, lease_version = lease_version + 1, released_at = now(), state = 'PENDING',"
                                + " writer_at_large = " + AT_LARGE)
                .param("heir", heir)
                .param("fencing", fencing.name())
                .update();
    }

    /** Ends all the leases that a worker still has. */
    public void retire(String workerId) {
        jdbc.sql("DELETE FROM blockferry.worker WHERE id = ?").param(workerId).update();
    }

    private JdbcClient.StatementSpec set(Lease lease, String assignments) {
        return under(lease, "UPDATE blockferry.table_run SET " + assignments + HELD);
    }

    private JdbcClient.StatementSpec under(Lease lease, String sql) {
        return jdbc.sql(sql)
                .param("run", lease.runId())
                .param("uid", lease.runUid())
                .param("worker", lease.workerId())
                .param("version", lease.version());
    }

    private static String[] column(List<Report> reports, Function<Report, Object> value) {
        return texts(reports.stream().map(value).toList());
    }

    private static String[] texts(Collection<?> values) {
        return values.stream().map(Object::toString).toArray(String[]::new);
    }

    private static Lease lease(ResultSet row, int number) throws SQLException {
        return new Lease(
                row.getLong("id"),
                row.getObject("uid", UUID.class),
                row.getLong("job_id"),
                row.getString("worker_id"),
                row.getLong("lease_version"));
    }
}
