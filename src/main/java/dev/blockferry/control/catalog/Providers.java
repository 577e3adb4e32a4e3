package dev.blockferry.control.catalog;

import static dev.blockferry.control.catalog.CatalogError.PROVIDER_EXISTS;
import static dev.blockferry.control.catalog.CatalogError.PROVIDER_IN_USE;
import static dev.blockferry.control.catalog.CatalogError.PROVIDER_NOT_FOUND;

import dev.blockferry.control.connector.ConnectorFactory;
import dev.blockferry.control.connector.ProviderDefinition;
import dev.blockferry.control.secret.Sealer;
import dev.blockferry.destination.Destination;
import dev.blockferry.destination.DestinationConnector;
import dev.blockferry.destination.Target;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.error.BlockferryException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** The registered providers. Only {@link #test} and an opened destination contact a warehouse. */
@Service
public final class Providers {
    private final ProviderRepository repository;
    private final TransactionTemplate transaction;
    private final Sealer sealer;
    private final ConnectorFactory factory;

    private final Shared<Destination> destinations = new Shared<>(Destination::close);

    Providers(ProviderRepository repository, TransactionTemplate transaction, Sealer sealer, ConnectorFactory factory) {
        this.repository = repository;
        this.transaction = transaction;
        this.sealer = sealer;
        this.factory = factory;
    }

    public List<Provider> list() {
        return repository.all().stream().map(this::provider).toList();
    }

    public Provider find(String name) {
        return provider(row(name));
    }

    /** Keeps the provider from being deleted or replaced until the caller's transaction ends. */
    public Provider hold(String name) {
        return provider(repository.hold(name).orElseThrow(() -> notFound(name)));
    }

    /** Can be repeated with the same definition. */
    public Provider register(ProviderDefinition definition, ActiveJobs jobs) {
        return store(definition, false, jobs);
    }

    /** Running exports use new credentials from their next connection on. */
    public Provider replace(ProviderDefinition definition, ActiveJobs jobs) {
        return store(definition, true, jobs);
    }

    public void delete(String name, ActiveJobs jobs) {
        transaction.executeWithoutResult(_ -> {
            if (repository.lock(name).isEmpty()) {
                throw notFound(name);
            }
            requireIdle(jobs, name, "be deleted");
            repository.remove(name);
        });
    }

    /** The one destination that this process has for the provider. Closing it gives up the caller's share. */
    public Destination open(String name) {
        ProviderRow row = row(name);
        ProviderDefinition definition = definition(row);
        List<Object> key = List.of(name, row.bindingKey(), Optional.ofNullable(definition.maxConnections()));
        return new SharedDestination(destinations.use(
                key,
                () -> factory.destination(new Latest<>(
                                definition,
                                () -> repository
                                        .named(name)
                                        .filter(now -> now.bindingKey().equals(row.bindingKey()))
                                        .map(this::definition)))
                        .open()));
    }

    /** Uses a connection of its own, since one that is already open proves nothing of today's credentials. */
    public List<Destination.Check> test(String name) {
        return checks(definition(row(name)));
    }

    /** Refuses the settings that registering would refuse, and stores nothing. */
    public List<Destination.Check> test(ProviderDefinition given) {
        return checks(accept(given).definition());
    }

    private List<Destination.Check> checks(ProviderDefinition definition) {
        try (Destination destination = factory.destination(() -> definition).open()) {
            return destination.test();
        } catch (BlockferryException e) {
            return List.of(new Destination.Check("settings", false, e.fault().message()));
        }
    }

    private record Accepted(ProviderDefinition definition, DestinationConnector.Identity identity) {}

    private Accepted accept(ProviderDefinition given) {
        Names.requireName(given.name());
        ProviderDefinition definition = factory.check(given);
        return new Accepted(
                definition,
                ConnectorFactory.validated(
                        () -> factory.destination(() -> definition).check()));
    }

    private Provider store(ProviderDefinition given, boolean mayReplace, ActiveJobs jobs) {
        String name = given.name();
        Accepted accepted = accept(given);
        ProviderDefinition definition = accepted.definition();
        DestinationConnector.Identity identity = accepted.identity();
        // Hashed, since a URL may come from a secret.
        String targetKey = Names.hash(definition.kind().label(), identity.target());
        String bindingKey = Names.hash(targetKey, identity.binding());
        return Objects.requireNonNull(transaction.execute(_ -> {
            repository.lockName(name);
            Optional<ProviderRow> old = repository.lock(name);
            if (old.isPresent() && !mayReplace && !definition(old.get()).equals(definition)) {
                throw PROVIDER_EXISTS.because(
                        "Provider %s exists with other settings. Choose another name, or replace it with PUT /providers/%s."
                                .formatted(name, name));
            }
            if (old.isPresent() && !old.get().bindingKey().equals(bindingKey)) {
                requireIdle(jobs, name, "change more than its credentials");
            }
            Instant now = Instant.now();
            return provider(repository.save(new ProviderRow(
                    old.map(ProviderRow::id).orElse(null),
                    name,
                    targetKey,
                    bindingKey,
                    StoredJson.write(definition.withoutSecrets()),
                    sealer.seal(owner(name), StoredJson.write(definition)),
                    old.map(ProviderRow::createdAt).orElse(now),
                    now)));
        }));
    }

    private Provider provider(ProviderRow row) {
        ProviderDefinition shown =
                StoredJson.read(row.shown(), ProviderDefinition.class).withoutSecrets();
        return new Provider(shown, row.targetKey(), () -> factory.destination(() -> shown));
    }

    private static void requireIdle(ActiveJobs jobs, String name, String change) {
        List<Long> ids = jobs.ofProvider(name);
        if (!ids.isEmpty()) {
            throw PROVIDER_IN_USE.because(
                    "Provider %s cannot %s while the jobs %s use it. Stop them first.".formatted(name, change, ids));
        }
    }

    private ProviderRow row(String name) {
        return repository.named(name).orElseThrow(() -> notFound(name));
    }

    private ProviderDefinition definition(ProviderRow row) {
        return StoredJson.unseal(sealer, owner(row.name()), row.sealed(), ProviderDefinition.class);
    }

    private static String owner(String name) {
        return "provider " + name;
    }

    private static BlockferryException notFound(String name) {
        return PROVIDER_NOT_FOUND.because("There is no provider %s. GET /providers lists them.".formatted(name));
    }

    private record SharedDestination(Shared.Use<Destination> use) implements Destination {
        @Override
        public Traits traits() {
            return use.value().traits();
        }

        @Override
        public TargetTable table(Target target) {
            return use.value().table(target);
        }

        @Override
        public List<Check> test() {
            return use.value().test();
        }

        @Override
        public void close() {
            use.release().run();
        }
    }
}
