package dev.blockferry.destination.postgres;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Purpose;
import dev.blockferry.destination.postgres.Relation.StoredColumn;
import dev.blockferry.destination.protocol.ColumnFit;
import dev.blockferry.error.BlockferryException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What a claim does to the user's table. The table agrees with its state, so one without a position is empty unless it
 * is being adopted.
 */
final class TableDdl {
    private final PostgresSession session;
    private final PostgresInspection inspection;
    private final Layout layout;
    private final Purpose purpose;
    private final PostgresSettings settings;
    private final String name;
    private final PostgresShape shape;

    TableDdl(PostgresInspection inspection, Layout layout, Purpose purpose) {
        this.inspection = inspection;
        this.layout = layout;
        this.purpose = purpose;
        session = inspection.session();
        settings = inspection.state().settings();
        name = inspection.state().target().table();
        shape = new PostgresShape(settings, name, layout);
    }

    /** Refuses what {@link #run} would. Writes nothing. */
    List<String> statements() throws SQLException {
        if (mustMakeAgain()) {
            new PostgresSwitchChecks(session, inspection, shape, beside()).run();
            List<String> ddl = create(beside());
            ddl.add("DROP TABLE " + inspection.existingTable().sql());
            ddl.add("ALTER TABLE " + Identifiers.quote(settings.dataSchema(), beside()) + " RENAME TO "
                    + Identifiers.quote(name));
            return ddl;
        }
        return inspection.exists() ? complete(inspection.existingTable()) : create(name);
    }

    void run() throws SQLException {
        if (mustMakeAgain()) {
            execute(create(beside()), Optional.empty());
            Relation made =
                    Relation.find(session, settings.dataSchema(), beside()).orElseThrow();
            new PostgresSwitch(session, inspection, made, name).run(shape);
        } else {
            execute(statements(), inspection.table());
        }
    }

    /** Whether the table will have partitions that Blockferry makes. */
    boolean makesPartitions() throws SQLException {
        return mark().isPresent();
    }

    /** An empty table of ours, as after a reset, has nothing to rebuild. A partitioned one takes its place at once. */
    private boolean mustMakeAgain() throws SQLException {
        return wantsPartitions()
                && inspection.isMarked()
                && !inspection.hasPosition()
                && !Partitions.canBeMade(session, inspection.existingTable());
    }

    private String beside() {
        return inspection.state().target().rebuild("partitioned").table();
    }

    /** A repair or an adoption takes the table as it is. */
    private boolean wantsPartitions() {
        return layout.design().partitionBlocks().isPresent()
                && (purpose == Purpose.EXPORT || purpose == Purpose.CONTINUATION);
    }

    private Optional<PartitionMark> mark() throws SQLException {
        Optional<PartitionMark> found = inspection.table().flatMap(Relation::partitionMark);
        if (!wantsPartitions()) {
            return found;
        }
        if (session.serverVersion() < Partitions.LEAST_SERVER_VERSION) {
            throw new BlockferryException(
                    DestinationError.STATEMENT_NOT_SUPPORTED,
                    "partition_blocks needs PostgreSQL %d or later. Upgrade the server, or leave it out."
                            .formatted(Partitions.LEAST_SERVER_VERSION));
        }
        return Optional.of(new PartitionMark(
                layout.design().partitionBlocks().orElseThrow(),
                found.map(PartitionMark::expiredBelow).orElse(0L)));
    }

    private List<String> create(String table) throws SQLException {
        Optional<PartitionMark> mark = mark();
        List<String> ddl =
                new ArrayList<>(new PostgresShape(settings, table, layout).createDdl(session, mark.isPresent()));
        ddl.add(commentDdl(table, mark, ""));
        return ddl;
    }

    private List<String> complete(Relation table) throws SQLException {
        if (wantsPartitions() && !Partitions.canBeMade(session, table)) {
            throw new BlockferryException(
                    DestinationError.SCHEMA_MISMATCH,
                    "partition_blocks needs a table that is partitioned by range of _block_num, without a default partition, and %s is not. %s"
                            .formatted(
                                    table.label(),
                                    inspection.hasPosition()
                                            ? "Set on_version_change to rebuild, which loads it again into partitions, or leave partition_blocks out."
                                            : "It is empty: drop it, or leave partition_blocks out."));
        }
        List<String> ddl = new ArrayList<>();
        List<StoredColumn> storedColumns = table.columns(session);
        if (ColumnFit.mayAlter(purpose, inspection.hasPosition(), inspection.isMarked())) {
            PostgresShape.Alteration alteration = shape.alter(session, table, storedColumns, inspection.ledger());
            ddl.addAll(alteration.ddl());
            storedColumns = alteration.storedColumns();
        }
        shape.bind(storedColumns);
        Optional<PartitionMark> mark = mark();
        ddl.addAll(shape.completeDdl(session, table, storedColumns, mark.isPresent()));
        if (!inspection.isMarked() || !mark.equals(table.partitionMark())) {
            ddl.add(commentDdl(name, mark, table.comment()));
        }
        return ddl;
    }

    private String commentDdl(String table, Optional<PartitionMark> mark, String comment) {
        return Relation.commentDdl(
                Identifiers.quote(settings.dataSchema(), table),
                PartitionMark.with(mark, OwnerComment.with(inspection.owner(), comment)));
    }

    private void execute(List<String> statements, Optional<Relation> beingRead) throws SQLException {
        for (String ddl : statements) {
            if (beingRead.isPresent() && locksReadersOut(ddl)) {
                Readers.awaitGap(session, beingRead.get());
            }
            session.executeVerbatimPatiently(ddl);
        }
    }

    private static boolean locksReadersOut(String ddl) {
        return !ddl.startsWith("CREATE INDEX") && !ddl.startsWith("COMMENT");
    }
}
