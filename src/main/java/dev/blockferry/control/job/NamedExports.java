package dev.blockferry.control.job;

import static java.util.Objects.requireNonNull;

import dev.blockferry.control.catalog.CatalogError;
import dev.blockferry.engine.TableState;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Creates, changes, pauses and deletes exports by name. A change stops the old job and creates the new one in one
 * transaction. The new job holds the tables from then on, and begins each as soon as the old one has let go of it.
 */
@Service
public class NamedExports {
    private static final Pattern NAME = Pattern.compile("[a-z0-9_][a-z0-9_-]{0,127}");

    private final NamedExportStore store;
    private final Exports exports;
    private final JobResolver resolver;
    private final DryRuns dryRuns;
    private final RunStore runs;
    private final Statuses statuses;
    private final TransactionTemplate transaction;

    NamedExports(
            NamedExportStore store,
            Exports exports,
            JobResolver resolver,
            DryRuns dryRuns,
            RunStore runs,
            Statuses statuses,
            TransactionTemplate transaction) {
        this.store = store;
        this.exports = exports;
        this.resolver = resolver;
        this.dryRuns = dryRuns;
        this.runs = runs;
        this.statuses = statuses;
        this.transaction = transaction;
    }

    /** Turns a stored body into a request. Only the API knows the form of its bodies. */
    public interface Bodies extends Function<String, ExportRequest> {}

    public record Outcome(NamedExport export, boolean changed) {}

    /**
     * @param current empty if the export would be created
     * @param left the tables of the current job that the export would no longer write
     */
    public record Prospect(
            Optional<NamedExport> current, boolean changed, DryRuns.Outlooks outlooks, List<String> left) {}

    public List<NamedExport> list() {
        return store.all();
    }

    public NamedExport get(String name) {
        return store.find(checked(name)).orElseThrow(() -> notFound(name));
    }

    /** Never changes an export, also not one that another request creates meanwhile. */
    public Outcome create(String name, String body, Bodies bodies, String actor) {
        requireAbsent(store.find(checked(name)));
        Descriptor export = resolver.plan(bodies.apply(body));
        return requireNonNull(transaction.execute(_ -> {
            requireAbsent(store.lock(name));
            return new Outcome(handOver(name, body, Optional.empty(), export, actor), true);
        }));
    }

    /** A paused export stays paused, and takes the new request when it is resumed. */
    public Outcome put(String name, String body, Bodies bodies, String actor) {
        return untilUndisturbed(() -> tryPut(name, body, bodies, actor));
    }

    /** Empty if another request has started a job meanwhile, against which this one has not been rehearsed. */
    private Optional<Outcome> tryPut(String name, String body, Bodies bodies, String actor) {
        ExportRequest request = bodies.apply(body);
        Optional<NamedExport> seen = store.find(checked(name));
        if (isSame(seen, request, bodies)) {
            return Optional.of(new Outcome(seen.orElseThrow(), false));
        }
        // Source and destination may be slow, so they are asked before the transaction begins.
        Descriptor export = after(seen, request);
        seen.filter(NamedExports::isRunning).ifPresent(old -> requireRunnable(export, old));
        return requireNonNull(transaction.execute(_ -> {
            Optional<NamedExport> old = store.lock(name);
            if (isSame(old, request, bodies)) {
                return Optional.of(new Outcome(old.orElseThrow(), false));
            }
            if (old.filter(NamedExports::isRunning).isPresent()
                    && seen.filter(NamedExports::isRunning).isEmpty()) {
                return Optional.<Outcome>empty();
            }
            return Optional.of(new Outcome(
                    old.filter(NamedExport::paused)
                            .map(paused -> store.save(name, body, paused.job().id(), true, true))
                            .orElseGet(() -> handOver(name, body, old, export, actor)),
                    true));
        }));
    }

    public Prospect plan(String name, ExportRequest request, Bodies bodies) {
        Optional<NamedExport> current = store.find(checked(name));
        boolean changed = !isSame(current, request, bodies);
        Descriptor export = changed ? after(current, request) : asBefore(current.orElseThrow(), request);
        List<String> left = current.stream()
                .map(old -> old.job().descriptor())
                .flatMap(old -> old.targetNames().stream()
                        .filter(table -> !old.provider().equals(export.provider())
                                || !export.targetNames().contains(table)))
                .toList();
        return new Prospect(current, changed, dryRuns.of(export, job -> givesWay(job, name)), left);
    }

    public Outcome pause(String name, String actor) {
        return change(name, old -> {
            stop(old.job(), actor);
            return old.paused()
                    ? new Outcome(old, false)
                    : new Outcome(store.save(name, old.body(), old.job().id(), true, old.outdated()), true);
        });
    }

    /** Also tries failed tables again, and runs a job that has ended once more. */
    public Outcome resume(String name, Bodies bodies, String actor) {
        return untilUndisturbed(() -> tryResume(name, bodies, actor));
    }

    /** Empty if another request has changed the export meanwhile, so that what was resolved is out of date. */
    private Optional<Outcome> tryResume(String name, Bodies bodies, String actor) {
        NamedExport seen = get(name);
        if (isRunning(seen) && failedTables(seen).isEmpty()) {
            return Optional.of(new Outcome(seen, false));
        }
        Descriptor export = asBefore(seen, bodies.apply(seen.body()));
        return change(
                name,
                old -> old.updatedAt().equals(seen.updatedAt())
                        ? Optional.of(new Outcome(handOver(name, old.body(), Optional.of(old), export, actor), true))
                        : Optional.empty());
    }

    /** An attempt does its slow work before it takes the export's lock, so another request can come between. */
    private static Outcome untilUndisturbed(Supplier<Optional<Outcome>> attempt) {
        return Stream.generate(attempt).flatMap(Optional::stream).findFirst().orElseThrow();
    }

    /** Its jobs and tables stay. */
    public void delete(String name, String actor) {
        transaction.executeWithoutResult(_ -> store.lock(checked(name)).ifPresent(old -> {
            stop(old.job(), actor);
            store.delete(name);
        }));
    }

    private <T> T change(String name, Function<NamedExport, T> action) {
        return requireNonNull(
                transaction.execute(_ -> action.apply(store.lock(checked(name)).orElseThrow(() -> notFound(name)))));
    }

    private void stop(Job job, String actor) {
        statuses.requestStop(job.id(), actor);
        runs.stopWaiting(job.id());
    }

    private NamedExport handOver(String name, String body, Optional<NamedExport> old, Descriptor export, String actor) {
        old.map(NamedExport::job).ifPresent(job -> stop(job, actor));
        return store.save(name, body, exports.insert(export, name, actor), false, false);
    }

    /** "Latest" goes on meaning the version and the end blocks that it meant when the request was put. */
    private Descriptor asBefore(NamedExport export, ExportRequest request) {
        Descriptor before = export.job().descriptor();
        if (export.outdated() || export.job().unreadable() != null) {
            return after(Optional.of(export), request);
        }
        try {
            return resolver.planAgain(request, before);
        } catch (BlockferryException e) {
            if (e.code() != CatalogError.DATASET_NOT_FOUND) {
                throw e;
            }
            return resolver.plan(request, before);
        }
    }

    private Descriptor after(Optional<NamedExport> export, ExportRequest request) {
        return resolver.plan(
                request,
                export.map(NamedExport::job)
                        .filter(job -> job.unreadable() == null)
                        .map(Job::descriptor)
                        .orElse(null));
    }

    /** What only a worker would find must not cost the running job. A table that has failed has nothing to lose. */
    private void requireRunnable(Descriptor export, NamedExport old) {
        Set<String> failed = failedTables(old);
        for (DryRuns.Result table :
                dryRuns.of(export, job -> givesWay(job, old.name())).tables()) {
            Fault refusal = table.refusal();
            if (refusal != null && !failed.contains(table.table().targetName())) {
                throw new BlockferryException(
                        refusal.code(),
                        "Table %s: %s Export %s is unchanged, and job %d goes on."
                                .formatted(
                                        table.table().table(),
                                        refusal.message(),
                                        old.name(),
                                        old.job().id()));
            }
        }
    }

    private Set<String> failedTables(NamedExport export) {
        return runs.ofJob(export.job().id()).stream()
                .filter(run -> run.state() == TableState.FAILED)
                .map(run -> run.plan().targetName())
                .collect(Collectors.toSet());
    }

    private static boolean isRunning(NamedExport export) {
        return export.job().status().isActive() && !export.paused();
    }

    private static boolean givesWay(Job rival, String name) {
        return rival.kind() == JobKind.EXPORT
                && (name.equals(rival.exportName()) || rival.status().isStopping());
    }

    private static boolean isSame(Optional<NamedExport> export, ExportRequest request, Bodies bodies) {
        try {
            return export.map(NamedExport::body).map(bodies).equals(Optional.of(request));
        } catch (BlockferryException _) {
            // A body that this release cannot read can still be replaced.
            return false;
        }
    }

    private static void requireAbsent(Optional<NamedExport> export) {
        if (export.isPresent()) {
            throw JobError.EXPORT_EXISTS.because(
                    "There already is an export %s. Choose another name, or change that export."
                            .formatted(export.get().name()));
        }
    }

    private static String checked(String name) {
        if (!NAME.matcher(name).matches()) {
            throw JobError.INVALID_EXPORT_NAME.because(
                    "An export's name must be 1 to 128 lower-case letters, digits, _ or -, and not start with -.");
        }
        return name;
    }

    private static BlockferryException notFound(String name) {
        return JobError.EXPORT_NOT_FOUND.because("There is no export %s. GET /exports lists them.".formatted(name));
    }
}
