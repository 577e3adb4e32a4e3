package dev.blockferry.control.job;

import dev.blockferry.control.catalog.Providers;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.engine.Engine;
import dev.blockferry.engine.transition.ManagedExport;
import dev.blockferry.engine.transition.TransitionPlan;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Tells what a job would do with each of its tables, and writes nothing. */
@Service
public class DryRuns {
    private static final long NO_JOB = 0;

    /** Once a destination has kept tables waiting in vain for this long, it would do so for each of the others. */
    private static final Duration IN_VAIN = Duration.ofSeconds(5);

    private final JobResolver resolver;
    private final TableReservations reservations;
    private final Providers providers;
    private final Connectors connectors;
    private final Engine engine;

    DryRuns(
            JobResolver resolver,
            TableReservations reservations,
            Providers providers,
            Connectors connectors,
            Engine engine) {
        this.resolver = resolver;
        this.reservations = reservations;
        this.providers = providers;
        this.connectors = connectors;
        this.engine = engine;
    }

    public record Result(
            TablePlan table,
            @Nullable TransitionPlan outlook,
            @Nullable Fault refusal) {
        /** Null for an event table, whose share of the logs only reading them would tell. */
        public @Nullable Long estimatedBytes() {
            return outlook == null || table.event() != null
                    ? null
                    : outlook.export().estimatedBytes();
        }
    }

    /** @param estimatedCalls by method, for all the tables; empty for a source that is not paid by the call */
    public record Outlooks(List<Result> tables, Map<String, Long> estimatedCalls) {}

    public Outlooks of(ExportRequest request) {
        return of(resolver.plan(request), _ -> false);
    }

    /** @param givesWay whether a job that writes one of the tables would stop for this one */
    Outlooks of(Descriptor export, Predicate<Job> givesWay) {
        Object reader = new Object();
        List<Result> results = new ArrayList<>();
        Runnable closeSource = connectors.keepSourceOpen(export, reader);
        try {
            Fault outage = null;
            Duration waited = Duration.ZERO;
            for (var entry : TableReservations.targets(export, providers.find(export.provider()))
                    .entrySet()) {
                long began = System.nanoTime();
                Optional<Job> rival = reservations
                        .rivalsOf(NO_JOB, entry.getKey())
                        .filter(givesWay.negate())
                        .findFirst();
                Result result = outage == null
                        ? rehearse(export, entry.getValue(), reader)
                        : new Result(entry.getValue(), null, outage);
                results.add(
                        rival.isEmpty()
                                ? result
                                : new Result(
                                        result.table(),
                                        result.outlook(),
                                        TableReservations.refusal(export, result.table(), rival)
                                                .fault()));
                Fault refusal = result.refusal();
                if (outage == null
                        && refusal != null
                        && refusal.code() instanceof DestinationError
                        && refusal.code().isRetryable()) {
                    waited = waited.plusNanos(System.nanoTime() - began);
                    outage = waited.compareTo(IN_VAIN) > 0 ? notChecked(result.table(), refusal) : null;
                }
            }
        } finally {
            closeSource.run();
        }
        return new Outlooks(
                results.stream()
                        .map(result -> withSizeOfLogs(export, result, results))
                        .toList(),
                Calls.expected(results.stream()
                        .flatMap(result -> Stream.ofNullable(result.outlook()))
                        .flatMap(outlook -> outlook.export().estimatedCalls().stream())));
    }

    private static Fault notChecked(TablePlan culprit, Fault cause) {
        return new Fault(
                cause.code(), "Not checked, because of table %s: %s".formatted(culprit.table(), cause.message()));
    }

    /** Said once for the event tables that share a read, by the one that reads the most. */
    private static Result withSizeOfLogs(Descriptor export, Result result, List<Result> all) {
        List<TablePlan> sharing = result.table().event() == null
                ? List.of()
                : export.sharedReads().groupOf(result.table());
        Set<String> names = sharing.stream().map(TablePlan::table).collect(Collectors.toSet());
        Optional<Result> widest = all.stream()
                .filter(other -> names.contains(other.table().table()))
                .max(Comparator.comparingLong(DryRuns::bytesToRead));
        TransitionPlan outlook = result.outlook();
        if (outlook == null || bytesToRead(result) == 0 || !widest.equals(Optional.of(result))) {
            return result;
        }
        String note = "The size of an event table is not known beforehand. About %d MB of %s will be searched%s."
                .formatted(
                        Math.ceilDiv(bytesToRead(result), 1_000_000),
                        export.sourceTable(result.table()),
                        sharing.size() == 1 ? "" : ", once for all " + sharing.size() + " event tables");
        return new Result(
                result.table(),
                new TransitionPlan(
                        outlook.export().withNotes(List.of(note)),
                        outlook.rebuild(),
                        outlook.losses(),
                        outlook.refusal()),
                result.refusal());
    }

    private static long bytesToRead(Result result) {
        return result.outlook() == null ? 0 : result.outlook().export().estimatedBytes();
    }

    private Result rehearse(Descriptor export, TablePlan table, Object reader) {
        try (Connectors.Pair pair = connectors.open(export, table, reader, JobKind.EXPORT)) {
            ManagedExport rehearsal = export.export(engine, null, table, pair, Duration.ZERO, () -> false);
            Patience.STANDARD.requireAnswer(rehearsal.context(), table.targetName());
            TransitionPlan outlook = rehearsal.dryRun();
            return new Result(table, outlook, outlook.refusal().orElse(null));
        } catch (BlockferryException e) {
            return new Result(table, null, e.fault());
        }
    }
}
