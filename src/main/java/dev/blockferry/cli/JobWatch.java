package dev.blockferry.cli;

import static java.util.Objects.requireNonNullElse;

import dev.blockferry.api.job.JobInfo;
import dev.blockferry.api.job.JobProgress;
import dev.blockferry.api.job.JobProgress.TableProgress;
import dev.blockferry.api.job.Rebuild;
import dev.blockferry.api.job.Reorg;
import dev.blockferry.control.job.JobStatus;
import dev.blockferry.engine.TableState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Shows a job's progress, and turns how it ends into an exit code. */
final class JobWatch {
    private final RootCommand session;
    private final WaitOptions patience;
    private final JobInfo job;
    private final Endpoint.Request<JobProgress> request;
    /** By table, the last block there was to export when the wait began. */
    private final Map<String, Long> firstGoals = new HashMap<>();

    private JsonNode printed = MissingNode.getInstance();

    JobWatch(RootCommand session, long id, WaitOptions patience) {
        this.session = session;
        this.patience = patience;
        this.job = session.send(Endpoint.GET_JOB.of(id)).value();
        this.request = Endpoint.GET_PROGRESS.of(id);
    }

    Exit once() {
        session.show(
                request, progress -> frame(progress).lines(session.terminal().width()));
        return Exit.OK;
    }

    /** A job with no end block never completes, so it is done once every table has caught up or failed. */
    Exit untilDone() {
        boolean endless = job.descriptor().endBlock() == null;
        ApiReply<JobProgress> last = follow(reply -> hasEnded(reply) || (endless && hasSettled(reply.value())));
        session.print(
                last.json(),
                () -> hasEnded(last) ? List.of() : List.of("Job " + job.id() + " goes on following the chain."));
        return outcome(last.value());
    }

    /** As JSON, this prints a line for each reply that differs from the one before. */
    Exit untilEnded() {
        ApiReply<JobProgress> last = follow(reply -> {
            if (session.json() && !reply.json().equals(printed)) {
                printed = reply.json();
                session.terminal().print(Json.MAPPER.writeValueAsString(printed));
            }
            return hasEnded(reply);
        });
        return outcome(last.value());
    }

    private ApiReply<JobProgress> follow(Predicate<ApiReply<JobProgress>> isLast) {
        return Display.follow(session, patience, request, this::frame, isLast);
    }

    private static boolean hasEnded(ApiReply<JobProgress> reply) {
        return WaitOptions.hasEnded(reply.value().jobStatus());
    }

    private boolean hasSettled(JobProgress progress) {
        boolean settled = progress.jobStatus() == JobStatus.RUNNING;
        for (var table : progress.tables().entrySet()) {
            settled &= table.getValue().state() == TableState.FAILED || hasCaughtUp(table.getKey(), table.getValue());
        }
        return settled;
    }

    /** The state alone does not say so: a following table may be waiting out a throttle or a commit interval. */
    private boolean hasCaughtUp(String name, TableProgress table) {
        long behind = behind(table);
        long position = requireNonNullElse(table.currentBlock(), -1L);
        if (position >= 0 && table.blocksBehind() != null) {
            firstGoals.putIfAbsent(name, position + behind);
        }
        // With a gap in its source, a table is 0 behind the blocks that it can see.
        return table.state() == TableState.FOLLOWING
                && table.error() == null
                && (behind == 0 || position >= firstGoals.getOrDefault(name, Long.MAX_VALUE));
    }

    private static long behind(TableProgress table) {
        return requireNonNullElse(table.blocksBehind(), 0L);
    }

    private static Exit outcome(JobProgress progress) {
        boolean failed = progress.jobStatus() == JobStatus.FATAL
                || progress.jobStatus() == JobStatus.STOPPED
                || progress.tables().values().stream().anyMatch(table -> table.state() == TableState.FAILED);
        return failed ? Exit.FAILED : Exit.OK;
    }

    Frame frame(JobProgress progress) {
        List<Frame.Row> rows = new ArrayList<>();
        List<String> notes = new ArrayList<>(errorNotes(job));
        progress.tables().forEach((name, table) -> {
            rows.add(row(name, table));
            notes(table).forEach(note -> notes.add(name + ": " + note));
        });
        notes.addAll(UsageNotes.checks(progress.tables(), TableProgress::checks, TableProgress::loweredChecks));
        String title = "Job " + progress.jobId() + " is " + Text.name(progress.jobStatus()) + ".";
        return new Frame(
                title,
                List.of("BLOCK", "BEHIND", "ROWS", "ROWS/S", "LEFT"),
                rows,
                notes,
                UsageNotes.calls("Calls", progress.calls()));
    }

    private static Frame.Row row(String name, TableProgress table) {
        boolean following = table.state() == TableState.FOLLOWING;
        boolean catchingUp = table.state() == TableState.CATCHING_UP;
        boolean done = table.state() == TableState.COMPLETED
                || (following && table.error() == null && table.endBlock() == null && behind(table) == 0);
        boolean emptied = table.resetByOperation() != null;
        Long goal = table.endBlock() == null ? table.sourceHead() : table.endBlock();
        return new Frame.Row(
                name,
                emptied ? "EMPTIED" : Text.name(table.state()),
                done && !emptied ? 1 : Frame.fraction(table.startBlock(), table.currentBlock(), goal),
                List.of(
                        Text.of(table.currentBlock()),
                        Text.count(table.blocksBehind()),
                        Text.count(table.rowsWritten()),
                        catchingUp || following ? Text.count(table.rowsPerSecond()) : Text.NONE,
                        catchingUp ? Frame.timeLeft(behind(table), table.blocksPerSecond()) : Text.NONE));
    }

    static List<String> errorNotes(JobInfo job) {
        return job.error() == null ? List.of() : List.of("Job " + job.id() + ": " + Text.error(job.error()));
    }

    static List<String> rebuildNotes(@Nullable Rebuild rebuild) {
        if (rebuild == null) {
            return List.of();
        }
        return List.of("rebuild in " + rebuild.table()
                + (rebuild.waitsFor() != null
                        ? ", which is ready and switches together with " + rebuild.waitsFor()
                        : ", which switches once it has caught up, at block " + rebuild.switchBlock() + " or later"));
    }

    private static List<String> notes(TableProgress table) {
        List<String> notes = new ArrayList<>(rebuildNotes(table.rebuild()));
        if (table.error() != null) {
            String retry = table.nextRetryAt() == null ? "" : " Next try: " + Text.of(table.nextRetryAt());
            notes.add(Text.error(table.error()) + retry);
        }
        if (table.busySince() != null) {
            notes.add("in one step since " + Text.of(table.busySince()) + ", on " + Text.of(table.workerId()));
        }
        Reorg reorg = table.lastReorg();
        if (reorg != null) {
            notes.add("reorg " + table.reorgs() + " at block " + reorg.forkBlock() + ", depth " + reorg.depth()
                    + ", rows retired " + reorg.rowsRetired());
        }
        if (table.floor() != null && table.startBlock() != null && table.floor() > table.startBlock()) {
            notes.add("floor at block " + table.floor());
        }
        if (table.rowsRetired() > 0) {
            notes.add("rows retired by all reorgs: " + table.rowsRetired());
        }
        if (table.resetByOperation() != null) {
            notes.add("emptied by reset " + table.resetByOperation());
        }
        if (table.nulCharactersReplaced() > 0) {
            notes.add("NUL characters stored as U+FFFD: " + table.nulCharactersReplaced());
        }
        if (table.timestampsTruncated() > 0) {
            notes.add("timestamps cut to microseconds: " + table.timestampsTruncated());
        }
        if (table.decodeErrors() > 0) {
            notes.add("rows with a decode_error: " + table.decodeErrors());
        }
        return notes;
    }
}
