package dev.blockferry.control.problem;

import dev.blockferry.control.job.ExportOptions;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.JobKind;
import dev.blockferry.control.job.Problem;
import dev.blockferry.control.job.Progress;
import dev.blockferry.control.job.TableRun;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.engine.ExportError;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.TableState;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What the active runs show to be wrong at one moment. */
final class Symptoms {
    /** Longer than a fault takes to pass if its first retries succeed, or a file to arrive out of order. */
    private static final Duration BRIEF = Duration.ofSeconds(3);

    /** Longer than a handover or the step after a single failure should take. */
    private static final Duration PATIENT = Duration.ofSeconds(20);

    private static final Duration SLOW_STOP = Duration.ofSeconds(10);

    /** A pause that only the third failure in a row is given. */
    private static final Duration REPEATED_BACKOFF = Duration.ofMillis(501);

    /** For steps that nothing else speaks against. A backfill's may be long. */
    private static final Duration LONGEST_STEP = Duration.ofMinutes(30);

    private static final Duration LAG_ALLOWED = Duration.ofMinutes(5);

    /** Snowflake's. Only workers know which default applies. */
    private static final long LONGEST_DEFAULT_COMMIT_INTERVAL_SECS = 1800;

    private final Instant now;
    private final boolean anyWorker;
    private final Map<String, Sighting> sightings = new LinkedHashMap<>();
    private final Set<String> undecided = new HashSet<>();

    /** By target, the oldest job or operation that writes it. */
    private final Map<String, Job> writers = new HashMap<>();

    Symptoms(Instant now, boolean anyWorker) {
        this.now = now;
        this.anyWorker = anyWorker;
    }

    Collection<Sighting> sightings() {
        return sightings.values();
    }

    /** Whether a run has yet to say how its table is, so that a handover or a takeover ends no problem. */
    boolean isUndecided(String subject) {
        return undecided.contains(subject);
    }

    /** Call it with the oldest job first. */
    void examine(Job job, TableRun run) {
        Alarm.Origin origin = Alarm.Origin.of(job, run);
        String subject = (job.kind() == JobKind.EXPORT ? "export " : "operation " + job.id() + " ") + run.target();
        Job writer = job.kind() == JobKind.VERIFY ? job : writers.computeIfAbsent(run.target(), _ -> job);
        if (run.state() == TableState.PENDING || job.status().isStopping()) {
            undecided.add(subject);
        }
        if (!anyWorker && !job.status().isStopping()) {
            var alarm = new Alarm(
                    Alarm.Kind.NO_WORKER,
                    "NO_WORKER",
                    Alarm.Severity.CRITICAL,
                    null,
                    "Nothing is exported until one runs. Start one with `blockferry worker`, or read the log of the one that died.");
            sightings.put("workers", new Sighting("workers", alarm, BRIEF.multipliedBy(2)));
        }
        symptom(job, run, writer).ifPresent(found -> add(subject, origin, found));
        List<String> lowered = run.progress().usage().lowered();
        if (job.kind() == JobKind.EXPORT && !lowered.isEmpty()) {
            add(
                    "checks " + run.target(),
                    origin,
                    new Symptom(Alarm.Kind.CHECKS_LOWERED, "CHECKS_LOWERED", String.join(" ", lowered), Duration.ZERO));
        }
    }

    private record Symptom(Alarm.Kind kind, String code, String message, Duration patience) {}

    private void add(String subject, Alarm.Origin origin, Symptom found) {
        Alarm.Severity severity =
                found.kind == Alarm.Kind.CHECKS_LOWERED ? Alarm.Severity.INFO : Alarm.Severity.WARNING;
        var alarm = new Alarm(found.kind, found.code, severity, origin, found.message);
        sightings.putIfAbsent(subject, new Sighting(subject, alarm, found.patience));
    }

    private Optional<Symptom> symptom(Job job, TableRun run, Job writer) {
        Problem error = run.progress().trouble().error();
        if (job.status().isStopping()) {
            return !hasLasted(job.updatedAt(), SLOW_STOP)
                    ? Optional.empty()
                    : Optional.of(new Symptom(
                            Alarm.Kind.SLOW_TO_STOP,
                            error == null ? "STOP_DELAYED" : error.code(),
                            error == null
                                    ? "A stop waits until the destination confirms that nothing more can be written. If the destination is gone for good, force the stop."
                                    : error.message(),
                            Duration.ZERO));
        }
        if (job.unreadable() != null && run.workerId() == null) {
            error = job.unreadable();
        }
        if (error != null) {
            return ofError(job, run, error);
        }
        if (run.workerId() == null) {
            boolean queued = writer.id() != job.id() && run.hostId() == null;
            String message = queued
                    ? "It begins once %s has let go of the table.".formatted(writer.label())
                    : "No worker has taken it. Check that one has room for more tables.";
            return anyWorker
                    ? Optional.of(new Symptom(Alarm.Kind.WAITING, "TABLE_WAITING", message, PATIENT))
                    : Optional.empty();
        }
        return withoutError(job, run);
    }

    private static Optional<Symptom> ofError(Job job, TableRun run, Problem error) {
        if (run.state() == TableState.RETRYING) {
            Progress.Trouble trouble = run.progress().trouble();
            // A wait for a lock has lasted a lease period before it is first reported.
            boolean lasting = error.code().equals(DestinationError.DESTINATION_BLOCKED.name())
                    || (trouble.lastErrorAt() != null
                            && trouble.nextRetryAt() != null
                            && Duration.between(trouble.lastErrorAt(), trouble.nextRetryAt())
                                            .compareTo(REPEATED_BACKOFF)
                                    >= 0);
            Alarm.Kind kind = job.kind() == JobKind.EXPORT ? Alarm.Kind.RETRYING : Alarm.Kind.OPERATION_RETRYING;
            return Optional.of(new Symptom(kind, error.code(), error.message(), lasting ? BRIEF : PATIENT));
        }
        if (error.code().equals(ExportError.TABLE_STALLED.name())) {
            return Optional.of(new Symptom(Alarm.Kind.STALLED, error.code(), error.message(), Duration.ZERO));
        }
        // A backfill has not reached what hides later blocks, and a parallel indexer may fill it in time.
        return run.state() == TableState.CATCHING_UP
                ? Optional.empty()
                : Optional.of(new Symptom(Alarm.Kind.HELD_UP, error.code(), error.message(), BRIEF));
    }

    private Optional<Symptom> withoutError(Job job, TableRun run) {
        Progress progress = run.progress();
        if (run.state() == TableState.SOURCE_BEHIND) {
            String message = progress.rebuild() == null
                    ? "The source ends below the table's position. The export goes on once it has caught up. Check the program that writes it."
                    : "The rebuild waits for the new version to reach block %d. Readers see the old table, which does not advance."
                            .formatted(progress.rebuild().switchBlock());
            return Optional.of(new Symptom(Alarm.Kind.SOURCE_BEHIND, "SOURCE_BEHIND", message, PATIENT));
        }
        if (hasLasted(progress.trouble().busySince(), LONGEST_STEP)) {
            return Optional.of(new Symptom(
                    Alarm.Kind.STALLED,
                    ExportError.TABLE_STALLED.name(),
                    "One step has taken more than %d minutes. Look for locks and load in the destination."
                            .formatted(LONGEST_STEP.toMinutes()),
                    Duration.ZERO));
        }
        ExportOptions options = job.descriptor().options();
        Duration allowed = LAG_ALLOWED.plus(plannedWait(options));
        if (run.state() == TableState.FOLLOWING
                && options.maxRowsPerSecond() == 0
                && hasLasted(progress.position().behindSince(), allowed)) {
            return Optional.of(new Symptom(
                    Alarm.Kind.LAGGING,
                    "TABLE_LAGGING",
                    "Blocks have waited for more than %d minutes. Check the load on the destination and the worker."
                            .formatted(allowed.toMinutes()),
                    BRIEF));
        }
        return Optional.empty();
    }

    private static Duration plannedWait(ExportOptions options) {
        long interval = Objects.requireNonNullElse(options.commitIntervalSecs(), LONGEST_DEFAULT_COMMIT_INTERVAL_SECS);
        long heartbeat = Objects.requireNonNullElse(options.stateHeartbeatSecs(), interval);
        return new ExportSpec.Pace(
                        Duration.ofSeconds(heartbeat),
                        Duration.ofSeconds(interval),
                        options.maxStreams(),
                        options.maxRowsPerSecond())
                .plannedWait(options.reorgPolicy());
    }

    private boolean hasLasted(@Nullable Instant since, Duration time) {
        return since != null && since.plus(time).isBefore(now);
    }
}
