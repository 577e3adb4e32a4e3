package dev.blockferry.control.job;

import dev.blockferry.engine.TableState;
import dev.blockferry.engine.verify.Report;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import tools.jackson.core.JacksonException;

/** Creates and reads table runs. {@link Leases} and {@link Stops} change them. */
@Repository
public class RunStore {
    private static final String SELECT = """
            SELECT r.*, a.holder,
                   r.format > (SELECT max(format) FROM blockferry.worker WHERE expires_at > now()) AS workers_too_old
            FROM blockferry.table_run r LEFT JOIN blockferry.active_run a USING (id)
            """;

    private static final Problem WORKERS_TOO_OLD = new Problem(
            JobError.JOB_UNREADABLE.name(),
            "All live workers are of an earlier release than this job. It starts once one of them is upgraded.");

    private final JdbcClient jdbc;
    private final ApplicationEventPublisher events;

    RunStore(JdbcClient jdbc, ApplicationEventPublisher events) {
        this.events = events;
        this.jdbc = jdbc;
    }

    enum Access {
        WRITER,
        GUEST,
        /** Becomes the writer once the table has no other. Until then no worker takes it. */
        SUCCESSOR,
        READER
    }

    public Optional<TableRun> find(long id) {
        return jdbc.sql(SELECT + "WHERE id = ?").param(id).query(RunStore::run).optional();
    }

    /** Of the oldest job first. */
    public List<TableRun> active() {
        return jdbc.sql(SELECT + "WHERE r.active ORDER BY r.job_id, table_name")
                .query(RunStore::run)
                .list();
    }

    /** Sorted by table. */
    public List<TableRun> ofJob(long jobId) {
        return jdbc.sql(SELECT + "WHERE r.job_id = ? ORDER BY table_name")
                .param(jobId)
                .query(RunStore::run)
                .list();
    }

    /** By table, the first reset that emptied it after the job's run, through whichever job it was asked for. */
    public Map<String, Long> resetsAfter(long jobId) {
        return ofLaterRuns(jobId, "min(later.job_id)", "j.kind = 'RESET' AND later.state = 'COMPLETED'");
    }

    /** By table, the floor as the last operation that can move it left it, if there was one after the job's run. */
    public Map<String, Long> floorsAfter(long jobId) {
        String floor = "(later.task_state -> 'floor' ->> 'block')::bigint";
        return ofLaterRuns(
                jobId,
                "(array_agg(" + floor + " ORDER BY later.id DESC))[1]",
                "j.kind IN ('FLOOR', 'REPAIR') AND " + floor + " IS NOT NULL");
    }

    private Map<String, Long> ofLaterRuns(long jobId, String aggregate, String condition) {
        return jdbc
                .sql("""
                        SELECT own.table_name, %s FROM blockferry.table_run own
                            JOIN blockferry.table_run later ON later.target = own.target AND later.id > own.id
                            JOIN blockferry.job j ON j.id = later.job_id
                        WHERE own.job_id = ? AND NOT own.active AND %s
                        GROUP BY own.table_name""".formatted(aggregate, condition))
                .param(jobId)
                .query((row, _) -> Map.entry(row.getString(1), row.getLong(2)))
                .list()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** False if the table already has an active run with that access. Waits for a rival that has not committed. */
    boolean insert(long jobId, TablePlan plan, String target, Access access, @Nullable Long hostId) {
        return jdbc.sql("""
                        INSERT INTO blockferry.table_run (job_id, table_name, plan, target, access, host_id, format)
                        VALUES (:job, :table, :plan::json, :target, :access, :host::bigint, :format)
                        ON CONFLICT DO NOTHING""")
                        .param("job", jobId)
                        .param("table", plan.table())
                        .param("plan", JsonColumns.write(plan))
                        .param("target", target)
                        .param("access", access.name())
                        .param("host", hostId)
                        .param("format", JsonColumns.FORMAT)
                        .update()
                == 1;
    }

    /** Says which workers may take a job's runs. Call it in the transaction that inserts them. */
    void place(long jobId, Descriptor export) {
        String[] sharing = export.tables().stream()
                .filter(export.sharedReads()::includes)
                .map(TablePlan::table)
                .toArray(String[]::new);
        jdbc.sql("""
                        UPDATE blockferry.table_run
                        SET format = CASE access WHEN 'SUCCESSOR' THEN ? ELSE ? END, shares_read = table_name = ANY (?::text[])
                        WHERE job_id = ?""")
                .param(Math.max(JsonColumns.FORMAT_OF_EXPORTS, export.format()))
                .param(export.format())
                .param(sharing)
                .param(jobId)
                .update();
        events.publishEvent(new RunsAdded());
    }

    /** The jobs of the active runs that write the table or wait to, but for the given one. Guests come first. */
    List<Long> rivalsOf(long jobId, String target) {
        return jdbc.sql("""
                        SELECT job_id FROM blockferry.table_run
                        WHERE active AND access <> 'READER' AND target = ? AND job_id <> ? ORDER BY access""")
                .params(target, jobId)
                .query((row, _) -> row.getLong(1))
                .list();
    }

    /** Makes writers of the successors whose tables have become free. */
    public void promoteSuccessors() {
        jdbc.sql("""
                        UPDATE blockferry.table_run SET access = 'WRITER', released_at = now() WHERE id IN (
                            SELECT id FROM blockferry.table_run r
                            WHERE active AND access = 'SUCCESSOR' AND NOT EXISTS (
                                SELECT FROM blockferry.table_run
                                WHERE active AND target = r.target AND access IN ('WRITER', 'GUEST'))
                            FOR NO KEY UPDATE SKIP LOCKED)""").update();
    }

    /** Ends a stopping job's successors, which have written nothing, so that others can take their place. */
    void stopWaiting(long jobId) {
        jdbc.sql(
                        "UPDATE blockferry.table_run SET state = 'STOPPED' WHERE job_id = ? AND active AND access = 'SUCCESSOR'")
                .param(jobId)
                .update();
    }

    /** Whether the run is an active writer. If so, it cannot end before the transaction does. */
    boolean keepActive(long id) {
        return !jdbc.sql("SELECT id FROM blockferry.table_run WHERE id = ? AND active AND access = 'WRITER' FOR SHARE")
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

    /** Never fails for what a row holds. A state, progress or baseline that cannot be read counts as none. */
    private static TableRun run(ResultSet row, int number) throws SQLException {
        long jobId = row.getLong("job_id");
        String target = row.getString("target");
        Map<String, Object> outline = Map.of(
                "table", row.getString("table_name"),
                "target_name", target.substring(target.indexOf('/') + 1),
                "columns", List.of());
        JsonColumns.Intent<TablePlan> plan = JsonColumns.readIntent(row, "plan", TablePlan.class, outline);
        String taskState = row.getString("task_state");
        String flaw = plan.flaw();
        if (taskState != null && !isReport(taskState)) {
            taskState = null;
            flaw = "its report is not understood";
        } else if (row.getInt("format") > JsonColumns.FORMAT) {
            flaw = "it has the format " + row.getInt("format");
        }
        Problem unreadable = flaw == null ? null : JsonColumns.unreadable(jobId, flaw);

        TableState state = JsonColumns.constant(row, "state", TableState.class).orElse(TableState.PENDING);
        Progress progress =
                Objects.requireNonNullElse(JsonColumns.readIfPresent(row, "progress", Progress.class), Progress.NONE);
        boolean held = row.getString("holder") != null;
        boolean waiting = state.isActive() && !held;
        Problem problem = waiting && row.getBoolean("workers_too_old") ? WORKERS_TOO_OLD : unreadable;
        // What a process wrote there says more, such as why a stop waits.
        if (!held && problem != null && progress.trouble().error() == null) {
            progress = progress.with(new Progress.Trouble(problem, problem, null, null, null));
        }
        return new TableRun(
                row.getLong("id"),
                row.getObject("uid", UUID.class),
                jobId,
                plan.value(),
                target,
                row.getObject("host_id", Long.class),
                waiting ? TableState.PENDING : state,
                waiting ? null : row.getString("worker_id"),
                held ? progress : progress.atRest(),
                JsonColumns.readIfPresent(row, "baseline", Baseline.class),
                taskState,
                unreadable);
    }

    private static boolean isReport(String json) {
        try {
            return Report.fromJson(json) != null;
        } catch (JacksonException _) {
            return false;
        }
    }
}
