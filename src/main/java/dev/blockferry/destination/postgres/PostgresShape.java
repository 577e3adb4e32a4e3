package dev.blockferry.destination.postgres;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.blockferry.destination.Layout;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.postgres.Relation.StoredColumn;
import dev.blockferry.destination.protocol.ColumnFit;
import dev.blockferry.rows.Blocks;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Field;

/** What a layout needs of a table: whether one fits, and the DDL that makes or completes it. */
final class PostgresShape {
    static final String DELETED_AT = ColumnFit.DELETED_AT;
    static final String LIVE_SUFFIX = "_live";

    private final String schema;
    private final String table;
    private final String sql;
    private final List<Field> fields;
    private final boolean softDelete;
    private final boolean wantsPartitions;
    private final ColumnFit fit;
    private final PostgresNames names;

    /**
     * How rows are written and read.
     *
     * @param flagged whether rows with a {@value #DELETED_AT} are retired ones
     */
    record Binding(String table, List<PostgresColumn> columns, boolean flagged) {
        /** Takes the first and the last block as given. */
        String liveBetween(long first, long last) {
            return Blocks.COLUMN + " BETWEEN " + first + " AND " + last + (flagged ? " AND _deleted_at IS NULL" : "");
        }
    }

    /** Refuses names and types that PostgreSQL cannot hold. */
    PostgresShape(PostgresSettings settings, String table, Layout layout) {
        this.table = table;
        schema = settings.dataSchema();
        sql = Identifiers.quote(schema, table);
        fields = layout.schema().getFields();
        softDelete = layout.policy() == ReorgPolicy.SOFT_DELETE;
        wantsPartitions = layout.design().partitionBlocks().isPresent();
        fit = new ColumnFit(
                schema + "." + table,
                layout,
                name -> name,
                field -> PgType.of(field).sql());
        names = new PostgresNames(table, layout);
        names.check(settings);
    }

    /** Refuses columns that do not fit. */
    Binding bind(List<StoredColumn> storedColumns) {
        Map<String, StoredColumn> stored = new LinkedHashMap<>(Maps.uniqueIndex(storedColumns, StoredColumn::name));
        fit.require(stored);
        List<PostgresColumn> columns = new ArrayList<>();
        for (Field field : fields) {
            columns.add(new PostgresColumn(
                    field, requireNonNull(stored.remove(field.getName())).type().orElseThrow()));
        }
        StoredColumn flag = stored.get(DELETED_AT);
        return new Binding(sql, columns, flag != null && flag.holdsDeletionTime());
    }

    List<String> createDdl(PostgresSession session, boolean partitioned) throws SQLException {
        boolean lz4 = hasLz4(session);
        List<String> columns = new ArrayList<>();
        fields.forEach(field -> columns.add(definition(field, lz4)));
        if (softDelete) {
            columns.add(DELETED_AT + " timestamptz");
        }
        List<String> ddl = new ArrayList<>();
        String create = "CREATE TABLE " + sql + " (\n  " + String.join(",\n  ", columns) + ")";
        ddl.addAll(
                partitioned
                        ? List.of(create + " PARTITION BY RANGE (" + Blocks.COLUMN + ")")
                        : List.of(create, blockIndexDdl(sql)));
        ddl.add(replicaIdentityDdl(sql));
        ddl.addAll(liveViewDdl(
                session, Optional.empty(), fields.stream().map(Field::getName).toList()));
        return ddl;
    }

    /**
     * What a table that fits still lacks.
     *
     * @param makesPartitions whether Blockferry is to make its partitions, and so indexes them one by one
     */
    List<String> completeDdl(
            PostgresSession session, Relation existing, List<StoredColumn> storedColumns, boolean makesPartitions)
            throws SQLException {
        List<String> columns = storedColumns.stream().map(StoredColumn::name).toList();
        List<String> ddl = new ArrayList<>();
        // The index takes long, so it comes before the statements that lock readers out.
        if (!makesPartitions && !existing.hasBlockIndex(session)) {
            ddl.add(blockIndexDdl(sql));
        }
        if (softDelete && !columns.contains(DELETED_AT)) {
            ddl.add("ALTER TABLE " + sql + " ADD COLUMN " + DELETED_AT + " timestamptz");
        }
        existing.withoutReplicaIdentity(session).forEach(name -> ddl.add(replicaIdentityDdl(name)));
        ddl.addAll(liveViewDdl(session, Optional.of(existing), columns));
        return ddl;
    }

    /** @param storedColumns the table's columns once the statements have run */
    record Alteration(List<String> ddl, List<StoredColumn> storedColumns) {}

    /**
     * Adds the columns that a table lacks, and changes the types of those that do not fit.
     *
     * @param recorded empty for a table without rows; otherwise only the columns that it names are changed
     */
    Alteration alter(
            PostgresSession session, Relation existing, List<StoredColumn> storedColumns, Optional<Ledger> recorded)
            throws SQLException {
        boolean lz4 = hasLz4(session);
        Map<String, StoredColumn> columns = new LinkedHashMap<>(Maps.uniqueIndex(storedColumns, StoredColumn::name));
        List<String> ddl = new ArrayList<>();
        List<String> retyped = new ArrayList<>();
        List<String> clauses = new ArrayList<>();
        for (Field field : fields) {
            StoredColumn found = columns.get(field.getName());
            if (found == null) {
                ddl.add("ALTER TABLE " + sql + " ADD COLUMN " + definition(field, lz4));
            } else if (!found.generated() && mustRetype(found, field, recorded)) {
                PgType type = PgType.of(field);
                clauses.add(
                        recorded.isEmpty()
                                ? "ALTER COLUMN %s TYPE %s USING NULL"
                                        .formatted(Identifiers.quote(field.getName()), type.sql())
                                : new Widening(found, type).clause(session, existing));
                retyped.add(field.getName());
            } else {
                continue;
            }
            columns.put(field.getName(), storedColumn(field));
        }
        if (!clauses.isEmpty()) {
            // Each such statement rewrites the table.
            ddl.add("ALTER TABLE " + sql + " " + String.join(", ", clauses));
        }
        return new Alteration(
                retyped.isEmpty() ? ddl : Views.around(session, existing, retyped, ddl), List.copyOf(columns.values()));
    }

    private static boolean mustRetype(StoredColumn found, Field field, Optional<Ledger> recorded) {
        Optional<PgType> fitting = found.type().filter(type -> type.holds(field));
        if (recorded.isEmpty()) {
            return fitting.isEmpty();
        }
        // A bigint holds uint64 only up to a point, which will do for a user who chose it for that.
        boolean tooSmall =
                fitting.filter(type -> type.base() == PgType.Base.BIGINT).isPresent()
                        && PgType.of(field).base() == PgType.Base.NUMERIC;
        return recorded.get()
                .origin()
                .typeOf(field.getName())
                .filter(old -> fitting.isEmpty() || (tooSmall && !old.contains("uint64")))
                .isPresent();
    }

    /** The columns of the table that {@link #createDdl} makes. */
    List<StoredColumn> storedColumns() {
        List<StoredColumn> storedColumns =
                new ArrayList<>(fields.stream().map(PostgresShape::storedColumn).toList());
        if (softDelete) {
            storedColumns.add(new StoredColumn(DELETED_AT, "timestamp with time zone", Optional.empty(), false, false));
        }
        return storedColumns;
    }

    boolean wantsPartitions() {
        return wantsPartitions;
    }

    boolean softDeletes() {
        return softDelete;
    }

    private static StoredColumn storedColumn(Field field) {
        PgType type = PgType.of(field);
        return new StoredColumn(field.getName(), type.sql(), Optional.of(type), false, false);
    }

    /** The view that hides the retired rows of a table, if it has one. */
    static Optional<Relation> liveView(PostgresSession session, Relation table) throws SQLException {
        Optional<Relation> view = Relation.find(session, table.schema(), table.name() + LIVE_SUFFIX);
        return view.isPresent() && view.get().isView() && view.get().reads(session, table) ? view : Optional.empty();
    }

    private List<String> liveViewDdl(PostgresSession session, Optional<Relation> existing, List<String> columns)
            throws SQLException {
        if (!softDelete) {
            return List.of();
        }
        List<String> shown = new ArrayList<>();
        Optional<Relation> view = existing.isEmpty() ? Optional.empty() : liveView(session, existing.get());
        if (view.isPresent()) {
            view.get().columns(session).forEach(storedColumn -> shown.add(storedColumn.name()));
            if (fields.stream().allMatch(field -> shown.contains(field.getName()))) {
                return List.of();
            }
        } else if (Relation.find(session, schema, table + LIVE_SUFFIX).isPresent()) {
            throw names.liveViewRefusal("is taken");
        }
        // A view can only gain columns at its end.
        columns.stream()
                .filter(name -> !name.equals(DELETED_AT) && !shown.contains(name))
                .forEach(shown::add);
        return List.of("CREATE OR REPLACE VIEW %s AS SELECT %s FROM %s WHERE %s IS NULL"
                .formatted(
                        Identifiers.quote(schema, table + LIVE_SUFFIX), Identifiers.quoteAll(shown), sql, DELETED_AT));
    }

    /**
     * A B-tree, though BRIN loads faster: BRIN finds nothing quickly in pages that are not summarised yet, summarising
     * waits for vacuum, and its ranges widen for good once freed space is reused. PostgreSQL picks a free name.
     */
    static String blockIndexDdl(String relation) {
        return "CREATE INDEX ON " + relation + " (" + Blocks.COLUMN + ")";
    }

    static String replicaIdentityDdl(String relation) {
        return "ALTER TABLE " + relation + " REPLICA IDENTITY FULL";
    }

    // Other columns stay nullable, because a later version of the dataset may have nulls in them.
    private static String definition(Field field, boolean lz4) {
        PgType type = PgType.of(field);
        return Identifiers.quote(field.getName()) + " " + type.sql()
                + (lz4 && type.isCompressible() ? " COMPRESSION lz4" : "")
                + (field.getName().equals(Blocks.COLUMN) ? " NOT NULL" : "");
    }

    private static boolean hasLz4(PostgresSession session) throws SQLException {
        return session.ask("SELECT 'lz4' = ANY (enumvals) FROM pg_settings WHERE name = 'default_toast_compression'");
    }
}
