package dev.blockferry.destination.postgres;

import static dev.blockferry.destination.DestinationError.NAME_NOT_SUPPORTED;
import static dev.blockferry.destination.DestinationError.SCHEMA_MISMATCH;

import dev.blockferry.destination.Layout;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.error.BlockferryException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.arrow.vector.types.pojo.Field;

/** Refuses a table whose names or columns PostgreSQL cannot hold. It makes no query. */
record PostgresNames(String table, Layout layout) {
    private static final Set<String> SYSTEM_COLUMNS = Set.of("tableoid", "xmin", "cmin", "xmax", "cmax", "ctid");
    private static final int MAX_COLUMNS = 1600;

    void check(PostgresSettings settings) {
        checkTableName(settings, table);
        if (softDeletes()) {
            Identifiers.flaw(table + PostgresShape.LIVE_SUFFIX).ifPresent(flaw -> {
                throw liveViewRefusal(flaw);
            });
            if (layout.exportTables().contains(table + PostgresShape.LIVE_SUFFIX)) {
                throw liveViewRefusal("is also that of another table of the export");
            }
        }
        checkColumns();
    }

    static void checkTableName(PostgresSettings settings, String table) {
        Optional<String> flaw = Identifiers.flaw(table);
        if (settings.dataSchema().equals(settings.stateSchema()) && StateSchema.NAMES.contains(table)) {
            flaw = Optional.of("is that of one of the state's tables");
        }
        if (flaw.isPresent()) {
            throw new BlockferryException(
                    NAME_NOT_SUPPORTED,
                    "The name of table %s %s. Give it another target_name."
                            .formatted(Identifiers.quote(table), flaw.get()));
        }
    }

    private boolean softDeletes() {
        return layout.policy() == ReorgPolicy.SOFT_DELETE;
    }

    private void checkColumns() {
        List<Field> fields = layout.schema().getFields();
        if (fields.size() + (softDeletes() ? 1 : 0) > MAX_COLUMNS) {
            throw new BlockferryException(
                    SCHEMA_MISMATCH,
                    "Table %s needs more than the %d columns that PostgreSQL allows. Export fewer columns."
                            .formatted(table, MAX_COLUMNS));
        }
        Set<String> seen = new HashSet<>();
        for (Field field : fields) {
            String name = field.getName();
            Identifiers.flaw(name).ifPresent(flaw -> refuseColumn(name, flaw));
            if (SYSTEM_COLUMNS.contains(name)) {
                refuseColumn(name, "is that of one of PostgreSQL's system columns");
            }
            if (softDeletes() && name.equals(PostgresShape.DELETED_AT)) {
                refuseColumn(name, "is the one that soft-delete needs for itself");
            }
            if (!seen.add(name)) {
                refuseColumn(name, "appears twice");
            }
            PgType.of(field);
            checkKeys(field, name);
        }
    }

    private void checkKeys(Field field, String column) {
        Set<String> keys = new HashSet<>();
        for (Field child : field.getChildren()) {
            String key = JsonValues.key(child.getName());
            if (!keys.add(key)) {
                refuseColumn(
                        column, "covers two fields called " + Identifiers.quote(key) + ", which jsonb would merge");
            }
            checkKeys(child, column);
        }
    }

    private void refuseColumn(String column, String flaw) {
        throw new BlockferryException(
                NAME_NOT_SUPPORTED,
                "The name of column %s of table %s %s. Leave the column out of the export, or rename it at the source."
                        .formatted(Identifiers.quote(JsonValues.key(column)), table, flaw));
    }

    BlockferryException liveViewRefusal(String flaw) {
        return new BlockferryException(
                NAME_NOT_SUPPORTED,
                "Soft-delete needs the view %s, whose name %s. Give the table another target_name."
                        .formatted(Identifiers.quote(table + PostgresShape.LIVE_SUFFIX), flaw));
    }
}
