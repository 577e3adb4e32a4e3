package dev.blockferry.destination.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.TableDesign;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.Blocks;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** The indexes that a table is to have once its backfill has caught up. One that the user has made counts. */
record Indexes(String schema, String table, TableDesign design) {
    private static final List<String> BLOCK = List.of(Blocks.COLUMN);

    /** An SQL condition on {@code pg_index i}. It takes the names of the columns. */
    private static final String IS_ON_COLUMNS = """
            i.indisvalid AND i.indpred IS NULL AND i.indexprs IS NULL
            AND (SELECT amname FROM pg_class x JOIN pg_am m ON m.oid = x.relam WHERE x.oid = i.indexrelid) = 'btree'
            AND ?::name[] = ARRAY(
              SELECT (SELECT attname FROM pg_attribute WHERE attrelid = i.indrelid AND attnum = i.indkey[k])
              FROM generate_series(0, i.indnkeyatts - 1) k ORDER BY k)""";

    /** Indexes those of the partitions, named as in SQL, that cannot find rows by block. */
    static void completeBlockIndexes(PostgresSession session, List<String> partitions) throws SQLException {
        if (partitions.isEmpty()) {
            return;
        }
        // A backfill's other streams use the other cores, and its rows come nearly sorted.
        Script script = Script.of("SELECT set_config('max_parallel_maintenance_workers', '0', true)");
        session.strings(
                        "SELECT p FROM unnest(?::text[]) p WHERE NOT EXISTS (%s)"
                                .formatted(Relation.blockIndexOf("p::regclass")),
                        (Object) partitions.toArray(String[]::new))
                .forEach(partition -> script.add(PostgresShape.blockIndexDdl(partition)));
        session.executePatiently(script);
    }

    /** For a dry run. */
    List<String> ddl(PostgresSession session, boolean partitioned) throws SQLException {
        return missing(session, partitioned).stream()
                .map(columns -> createDdl(columns))
                .toList();
    }

    /** For a table that nobody reads or writes yet. */
    void buildAtOnce(PostgresSession session, Relation existing) throws SQLException {
        for (List<String> columns : missing(session, existing.partitionMark().isPresent())) {
            try {
                session.executePatiently(Script.of(createDdl(columns)));
            } catch (SQLException e) {
                throw refusal(columns, PostgresErrors.translate(e));
            }
        }
    }

    /** The columns of each index that is yet to be built, in the order in which to do so. */
    List<List<String>> missing(Chore chore) {
        return chore.briefly(
                session -> missing(session, existing(session).partitionMark().isPresent()));
    }

    /** Keeps neither readers nor loads waiting. What an interrupted call has built is kept. */
    void build(Chore chore, List<String> columns, BooleanSupplier goOn, Consumer<String> news) {
        Relation existing = chore.briefly(this::existing);
        try {
            if (columns.equals(BLOCK)) {
                // The partitions have theirs, unless they are empty.
                takeOver(chore, existing, columns);
                return;
            }
            news.accept("Building the index on " + describe(columns) + ".");
            for (Relation part : chore.briefly(session -> parts(session, existing, columns, false))) {
                buildConcurrently(chore, part, columns);
                if (!goOn.getAsBoolean()) {
                    return;
                }
            }
            takeOver(chore, existing, columns);
            news.accept("Built the index on " + describe(columns) + ".");
        } catch (BlockferryException e) {
            if (isRefused(e)) {
                dropBegun(chore, existing, columns);
            }
            throw refusal(columns, e);
        }
    }

    private Relation existing(PostgresSession session) throws SQLException {
        return Relation.find(session, schema, table).orElseThrow(PostgresErrors::fenced);
    }

    /** A partitioned table's index is made of its partitions', under a lock that holds up only writers, and briefly. */
    private void takeOver(Chore chore, Relation existing, List<String> columns) {
        if (existing.isPartitioned()) {
            chore.briefly(session -> {
                existing.lockAgainstDdl(session);
                return has(session, columns) ? 0L : session.executePatiently(Script.of(createDdl(columns)));
            });
        }
    }

    private static void buildConcurrently(Chore chore, Relation part, List<String> columns) {
        // The server finishes the build of a worker that was killed, and waiting for its lock would deadlock with it.
        if (chore.briefly(session -> session.ask(
                "SELECT true FROM pg_stat_progress_create_index WHERE relid = ?::oid AND datname = current_database()",
                part.oid()))) {
            throw new Chore.Busy();
        }
        dropOurs(chore, part, columns, false);
        chore.concurrently("CREATE INDEX CONCURRENTLY %s ON %s (%s)"
                .formatted(Identifiers.quote(name(part, columns)), part.sql(), Identifiers.quoteAll(columns)));
    }

    /** Loads would go on keeping these up, and fail on the kind of value that the index was refused for. */
    private static void dropBegun(Chore chore, Relation existing, List<String> columns) {
        for (boolean built : List.of(true, false)) {
            chore.briefly(session -> parts(session, existing, columns, built))
                    .forEach(part -> dropOurs(chore, part, columns, true));
        }
    }

    /** @param evenIfValid false spares one that another worker has finished meanwhile */
    private static void dropOurs(Chore chore, Relation part, List<String> columns, boolean evenIfValid) {
        String index = Identifiers.quote(part.schema(), name(part, columns));
        if (chore.briefly(session -> session.ask(
                "SELECT ? OR NOT indisvalid FROM pg_index WHERE indexrelid = to_regclass(?)", evenIfValid, index))) {
            chore.concurrently("DROP INDEX CONCURRENTLY IF EXISTS " + index);
        }
    }

    private List<List<String>> missing(PostgresSession session, boolean makesPartitions) throws SQLException {
        // Any other table has its index on blocks from the start.
        Set<List<String>> wanted = new LinkedHashSet<>(makesPartitions ? List.of(BLOCK) : List.of());
        wanted.addAll(design.indexes());
        List<List<String>> missing = new ArrayList<>();
        for (List<String> columns : wanted) {
            if (!has(session, columns)) {
                missing.add(columns);
            }
        }
        return missing;
    }

    private boolean has(PostgresSession session, List<String> columns) throws SQLException {
        return session.ask(
                "SELECT true FROM pg_index i WHERE i.indrelid = to_regclass(?) AND " + IS_ON_COLUMNS,
                Identifiers.quote(schema, table),
                columns.toArray(String[]::new));
    }

    /** The table itself or its partitions, that have the index or lack it. Newest first, as those are read most. */
    private static List<Relation> parts(PostgresSession session, Relation existing, List<String> columns, boolean built)
            throws SQLException {
        return session.list(
                row -> new Relation(row.getLong(1), row.getString(2), row.getString(3), "r", ""),
                """
                WITH RECURSIVE tree (oid) AS (
                  SELECT ?::oid
                  UNION SELECT inhrelid FROM tree JOIN pg_inherits ON inhparent = oid WHERE ?)
                SELECT c.oid, n.nspname, c.relname
                FROM tree JOIN pg_class c USING (oid) JOIN pg_namespace n ON n.oid = c.relnamespace
                WHERE c.relkind = 'r' AND ? = EXISTS (SELECT FROM pg_index i WHERE i.indrelid = c.oid AND %s)
                ORDER BY c.oid DESC
                """.formatted(IS_ON_COLUMNS),
                existing.oid(),
                existing.isPartitioned(),
                built,
                columns.toArray(String[]::new));
    }

    /** PostgreSQL picks a free name. */
    private String createDdl(List<String> columns) {
        return "CREATE INDEX ON %s (%s)".formatted(Identifiers.quote(schema, table), Identifiers.quoteAll(columns));
    }

    /**
     * The same for the same index, so that what an interrupted build has left is known to be ours. An index keeps its
     * name when its table is renamed, so the table's name would not do.
     */
    private static String name(Relation part, List<String> columns) {
        String key = part.oid() + "\0" + String.join("\0", columns);
        String id = UUID.nameUUIDFromBytes(key.getBytes(UTF_8)).toString().substring(0, 8);
        return Identifiers.fitted(part.name() + "_" + String.join("_", columns), "_" + id);
    }

    private String describe(List<String> columns) {
        return "%s.%s (%s)".formatted(schema, table, Identifiers.quoteAll(columns));
    }

    /** A value that is too large for a B-tree, a type without an order, or a column that is gone. */
    private static boolean isRefused(BlockferryException e) {
        return e.getCause() instanceof SQLException cause && PostgresErrors.hasState(cause, "54", "42704", "42703");
    }

    private BlockferryException refusal(List<String> columns, BlockferryException e) {
        if (isRefused(e) && e.getCause() instanceof SQLException cause) {
            return new BlockferryException(
                    DestinationError.INDEX_REFUSED,
                    "PostgreSQL cannot index %s: %s. Take it out of the table's indexes, and start the job again."
                            .formatted(describe(columns), PostgresErrors.reason(cause)),
                    e);
        }
        return new BlockferryException(
                e.code(), "The index on %s is not built yet. %s".formatted(describe(columns), e.getMessage()), e);
    }
}
