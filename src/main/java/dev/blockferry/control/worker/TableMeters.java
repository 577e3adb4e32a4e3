package dev.blockferry.control.worker;

import com.google.common.base.Strings;
import dev.blockferry.control.job.Job;
import dev.blockferry.control.job.Progress;
import dev.blockferry.control.lease.Lease;
import dev.blockferry.control.lease.Leases;
import dev.blockferry.engine.Loaded;
import dev.blockferry.engine.TableState;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The metrics of one exported table, which exist while this worker runs it. */
final class TableMeters implements AutoCloseable {
    private static final String PREFIX = "blockferry.table.";

    private final MeterRegistry registry;
    private final Tags tags;
    private final List<Meter> meters = new ArrayList<>();
    private final Instant createdAt = Instant.now();
    private final Counter rows;
    private final Counter bytes;
    private final Counter decodeErrors;
    private final Counter reorgs;
    private final Counter retries;
    private final Timer commits;
    private volatile Leases.Report reading;
    private volatile Duration plannedWait = Duration.ZERO;

    TableMeters(MeterRegistry registry, Lease lease, Tags tags) {
        reading = new Leases.Report(lease, TableState.PENDING, Progress.NONE);
        this.registry = registry;
        this.tags = tags;
        rows = counter("rows", "Rows committed");
        bytes = counter("bytes", "Decoded size of the rows committed");
        decodeErrors = counter("decode.errors", "Rows committed with a decode_error");
        reorgs = counter("reorgs", "Reorgs followed");
        retries = counter("retries", "Failures that were retried");
        commits = Timer.builder(PREFIX + "commit")
                .description("Time to commit a microbatch")
                .tags(tags)
                .register(registry);
        meters.add(commits);
        gauge("position", "The recorded block", Progress.Position::currentBlock);
        gauge("blocks.behind", "Blocks that could be exported now", Progress.Position::blocksBehind);
        gauge(
                "seconds.behind",
                "How long the oldest waiting block has been known",
                position -> position.behindSince() == null ? 0 : age(position.behindSince()));
        gauge("seconds.since.progress", "Since the position moved", position -> age(position.progressedAt()));
        gauge(
                "seconds.since.source.advanced",
                "Since the source's head moved",
                position -> age(position.sourceAdvancedAt()));
        gauge("planned.wait.seconds", "How long a block may wait by design", _ -> plannedWait.toSeconds());
        gauge("retrying", "1 while the table retries", _ -> reading.state() == TableState.RETRYING ? 1 : 0);
    }

    /** Prometheus takes an empty label for none. */
    static Tags tags(Job job, String table) {
        return Tags.of(
                "export", Strings.nullToEmpty(job.exportName()), "job_id", Long.toString(job.id()), "table", table);
    }

    void show(Leases.Report latest) {
        reading = latest;
    }

    void paced(Duration wait) {
        plannedWait = wait;
    }

    void committed(Loaded loaded, Duration time) {
        rows.increment((double) loaded.rows());
        bytes.increment((double) loaded.bytes());
        decodeErrors.increment((double) loaded.losses().decodeErrors());
        commits.record(time);
    }

    void reorged() {
        reorgs.increment();
    }

    void retried() {
        retries.increment();
    }

    @Override
    public void close() {
        meters.forEach(registry::remove);
    }

    private long age(@Nullable Instant time) {
        return Math.max(
                0,
                Duration.between(Objects.requireNonNullElse(time, createdAt), Instant.now())
                        .toSeconds());
    }

    private Counter counter(String name, String description) {
        Counter counter = Counter.builder(PREFIX + name)
                .description(description)
                .tags(tags)
                .register(registry);
        meters.add(counter);
        return counter;
    }

    private void gauge(String name, String description, Function<Progress.Position, @Nullable Number> value) {
        meters.add(Gauge.builder(
                        PREFIX + name,
                        () -> Objects.requireNonNullElse(
                                value.apply(reading.progress().position()), Double.NaN))
                .description(description)
                .tags(tags)
                .register(registry));
    }
}
