package dev.blockferry.destination.postgres;

import dev.blockferry.destination.Ddl;
import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.Writer;
import dev.blockferry.destination.protocol.Change;
import dev.blockferry.destination.protocol.Roster;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** A claim on a table, which is one transaction, and its rehearsal. */
final class PostgresClaim {
    private final Database database;
    private final PostgresSettings settings;
    private final StateRows state;
    private final String name;
    private final Layout layout;
    private final Purpose purpose;
    private final PostgresShape shape;

    /** Refuses names and types that PostgreSQL cannot hold. */
    PostgresClaim(Database database, StateRows state, Layout layout, Purpose purpose) {
        this.database = database;
        this.state = state;
        this.layout = layout;
        this.purpose = purpose;
        settings = database.settings();
        name = state.target().table();
        shape = new PostgresShape(settings, name, layout);
    }

    Ddl rehearse() {
        return database.read(session -> {
            requireGrants(
                    Grants.onSchema(session, settings.dataSchema(), false),
                    Grants.onStateSchema(session, StateSchema.inspect(session, settings), layout),
                    Grants.onStateTables(session, settings),
                    Grants.onTables(session, settings.dataSchema(), List.of(name), privileges(layout.policy())));
            PostgresInspection inspection = PostgresInspection.read(session, state);
            inspection.requireAgreement(purpose);
            TableDdl ddl = new TableDdl(inspection, layout, purpose);
            List<String> ofTable = new ArrayList<>(ddl.statements());
            boolean partitioned = ddl.makesPartitions();
            if (purpose != Purpose.REPAIR) {
                ofTable.addAll(new Indexes(settings.dataSchema(), name, layout.design()).ddl(session, partitioned));
            }
            if (partitioned || !ofTable.isEmpty()) {
                requireGrants(
                        Grants.onSchema(
                                session,
                                settings.dataSchema(),
                                partitioned || ofTable.stream().anyMatch(sql -> sql.startsWith("CREATE"))),
                        Grants.toOwn(session, settings.dataSchema(), List.of(name)));
            }
            return inspection.schema().missingDdl(session, layout).plusTable(ofTable);
        });
    }

    Writer make(MissingPartition missingPartition) {
        AtomicBoolean hasOldView = new AtomicBoolean();
        PartitionReader reader = new PartitionReader();
        PostgresWriter.Claim claim = database.change(List.of(name), session -> {
            StateSchema found = StateSchema.inspect(session, settings);
            Optional<Roster> roster = state.completeBlocks().dueRoster(session, found, layout);
            if (!found.missingDdl(session, layout).statements().isEmpty()) {
                session.execute(Script.of(Locks.EXCLUSIVE, Locks.creation()));
            }
            hasOldView.set(found.hasOldView());
            PostgresInspection inspection = PostgresInspection.excludingWriters(session, state);
            inspection.requireAgreement(purpose);
            session.execute(new Script()
                    .addAll(inspection.schema().missingDdl(session, layout).statements()));
            new TableDdl(inspection, layout, purpose).run();
            Relation table = Relation.find(session, settings.dataSchema(), name).orElseThrow();
            if (purpose == Purpose.REPAIR || !inspection.hasPosition()) {
                ExpiredPartitions.tryToDrop(session, table);
            }
            Optional<Partitions> partitions = reader.read(session, table);
            boolean linked = partitions.isPresent() && UserObjects.hasForeignKeys(session, table);
            Consumer<Fault> onMissingPartition =
                    partitions.isPresent() ? _ -> {} : missingPartition.watch(UserObjects.partitions(session, table));
            if (!inspection.hasPosition()) {
                Script afresh = state.forget(StateSchema.inspect(session, settings));
                Change.ofClaim(inspection.hasPosition(), inspection.hasLedger(), layout.membership())
                        .ifPresent(change -> state.changes().log(afresh, change));
                session.execute(afresh);
            }
            session.execute(state.positions().list(layout.networks()));
            state.completeBlocks().enrol(session, roster);
            return new PostgresWriter.Claim(
                    table,
                    layout,
                    shape.bind(table.columns(session)),
                    inspection.ledger(),
                    state.fence().claim(session, layout, table.oid(), inspection.hasPosition(), purpose),
                    !linked && UserObjects.allowsParallelLoads(session, table),
                    partitions,
                    linked,
                    onMissingPartition);
        });
        if (hasOldView.get()) {
            PostgresCompleteBlocks.upgrade(database);
        }
        return new PostgresWriter(database, state, claim, reader);
    }

    private static String[] privileges(ReorgPolicy policy) {
        return switch (policy) {
            case REPLACE -> new String[] {"SELECT", "INSERT", "DELETE"};
            case SOFT_DELETE -> new String[] {"SELECT", "INSERT", "UPDATE"};
            case APPEND -> new String[] {"SELECT", "INSERT"};
        };
    }

    @SafeVarargs
    private static void requireGrants(List<String>... lists) {
        List<String> missing = new ArrayList<>();
        for (List<String> list : lists) {
            missing.addAll(list);
        }
        if (!missing.isEmpty()) {
            throw new BlockferryException(
                    DestinationError.DESTINATION_BLOCKED,
                    "The role lacks rights that the export needs. " + Grants.advice(missing));
        }
    }
}
