package dev.blockferry.job;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Creates and reads table runs. {@link Leases} and {@link Stops} change them. */
@Repository
public class RunStore {
    private static final String SELECT = """
            SELECT r.*, a.holder FROM blockferry.table_run r LEFT JOIN blockferry.active_run a USING (id)
            """;

    private final JdbcClient jdbc;

    RunStore(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    enum Access {
        WRITER,
        GUEST,
        READER
    }

    public Optional<TableRun> find(long id) {
        return jdbc.sql(SELECT + "WHERE id = ?").param(id).query(RunStore::run).optional();
    }

    /** Sorted by table. */
    public List<TableRun> ofJob(long jobId) {
        return jdbc.sql(SELECT + "WHERE r.job_id = ? ORDER BY table_name")
                .param(jobId)
                .query(RunStore::run)
                .list();
    }

    /** False if the table already has an active run with that access. Waits for a rival that has not committed. */
    boolean insert(long jobId, TablePlan plan, String target, Access access, @Nullable Long hostId) {
        return jdbc.sql("""
                        INSERT INTO blockferry.table_run (job_id, table_name, plan, target, access, host_id)
                        VALUES (:job, :table, :plan::json, :target, :access, :host::bigint)
                        ON CONFLICT DO NOTHING""")
                        .param("job", jobId)
                        .param("table", plan.table())
                        .param("plan", Documents.write(plan))
                        .param("target", target)
                        .param("access", access.name())
                        .param("host", hostId)
                        .update()
                == 1;
    }

    /** The job of an active run that writes the table, other than the given job. A guest comes before its host. */
    Optional<Long> rivalOf(long jobId, String target) {
        return jdbc.sql("""
                        SELECT job_id FROM blockferry.table_run
                        WHERE active AND access <> 'READER' AND target = ? AND job_id <> ? ORDER BY access LIMIT 1""")
                .params(target, jobId)
                .query((row, _) -> row.getLong(1))
                .optional();
    }

    /** Whether the run is active. If so, it cannot end before the transaction does. */
    boolean keepActive(long id) {
        return !jdbc.sql("SELECT id FROM blockferry.table_run WHERE id = ? AND active FOR SHARE")
                .param(id)
                .query(Long.class)
                .list()
                .isEmpty();
    }

    /** Failed tables of exports that are still active, which the job's status does not show. */
    long countFailed() {
        return jdbc.sql("""
                        SELECT count(*) FROM blockferry.table_run r JOIN blockferry.job j ON j.id = r.job_id
                        WHERE j.active AND j.kind = 'EXPORT' AND r.state = 'FAILED'""").query(Long.class).single();
    }

    long countUnassigned() {
        return jdbc.sql("SELECT count(*) FROM blockferry.active_run WHERE holder IS NULL")
                .query(Long.class)
                .single();
    }

    private static TableRun run(ResultSet row, int number) throws SQLException {
        TableState state = TableState.valueOf(row.getString("state"));
        Progress progress =
                Objects.requireNonNullElse(Documents.readIfPresent(row, "progress", Progress.class), Progress.NONE);
        boolean held = row.getString("holder") != null;
        boolean waiting = state.isActive() && !held;
        return new TableRun(
                row.getLong("id"),
                row.getLong("job_id"),
                Documents.read(row, "plan", TablePlan.class),
                row.getString("target"),
                row.getObject("host_id", Long.class),
                waiting ? TableState.PENDING : state,
                waiting ? null : row.getString("worker_id"),
                held ? progress : progress.atRest(),
                Documents.readIfPresent(row, "baseline", Baseline.class),
                row.getString("task_state"));
    }
}
