package dev.blockferry.destination.postgres;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Target;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;

/**
 * Adds empty partitions, in a transaction of their own. Attaching a table keeps no reader or writer waiting, as CREATE
 * TABLE … PARTITION OF would.
 *
 * <p>Rows are not loaded first and attached with their commit: a query that was planned just before would then see the
 * new position and not the rows.
 */
record PartitionMaker(Database database, Target target, PartitionReader reader) {
    /** Each takes about six locks until the transaction ends. */
    static final int MOST_AT_ONCE = 32;

    /**
     * Sees to it that each of the blocks has a partition that takes rows, and returns them all.
     *
     * @param indexed false leaves the index on {@code _block_num} to the load that fills the partition
     * @param guard adds what must hold for the transaction to go on
     */
    Partitions provide(Collection<Long> blocks, boolean indexed, Consumer<Script> guard) {
        Script opening = database.transactions().change();
        opening.add(Locks.SHARED, Locks.load(database.settings().dataSchema(), target.table()));
        guard.accept(opening);
        return database.pool().transaction(opening, session -> {
            Partitions found = read(session);
            if (blocks.stream().allMatch(found::accept)) {
                return found;
            }
            if (UserObjects.hasForeignKeys(session, found.table())) {
                session.execute(Script.of(Locks.EXCLUSIVE, Locks.linkedPartitions()));
            }
            found.table().lockAgainstDdl(session);
            make(session, read(session), blocks, indexed);
            return read(session);
        });
    }

    private void make(PostgresSession session, Partitions present, Collection<Long> blocks, boolean indexed)
            throws SQLException {
        Relation table = present.table();
        if (!Partitions.canBeMade(session, table)) {
            throw new BlockferryException(
                    DestinationError.DESTINATION_BLOCKED,
                    "%s has a default partition, so attaching the next one would lock its readers out. Detach it; the export then goes on."
                            .formatted(table.label()));
        }
        List<BlockRange> wanted =
                blocks.stream().map(present::rangeAt).distinct().toList();
        Script script = new Script();
        if (wanted.stream().anyMatch(present::isExpired)) {
            // A frozen worker may yet drop any partition that has expired, so none of those is ever used again.
            if (!present.expired().isEmpty()) {
                throw new BlockferryException(
                        DestinationError.DESTINATION_BLOCKED,
                        "Expired partitions of %s must be dropped before their blocks are loaded again. That waits for the queries that read the table; see pg_stat_activity."
                                .formatted(table.label()));
            }
            script.add(present.mark().expireBelow(table, 0));
        }
        String tablespace = tablespaceClause(session, table);
        List<String> made = new ArrayList<>();
        for (BlockRange range : wanted) {
            if (present.at(range.first()).isEmpty()) {
                String partition = Identifiers.quote(table.schema(), name(range));
                made.add(partition);
                script.addAll(ddl(table, partition, range, tablespace));
            }
        }
        session.executePatiently(script);
        if (indexed) {
            // Asked of the catalog, since a partition is given each index that its table has.
            Indexes.completeBlockIndexes(session, made);
        }
        session.execute(new Script().addAll(restrictions(session, table, made)));
    }

    private static List<String> ddl(Relation table, String partition, BlockRange blocks, String tablespace) {
        return List.of(
                "CREATE TABLE %s (LIKE %s INCLUDING DEFAULTS INCLUDING CONSTRAINTS INCLUDING GENERATED INCLUDING STORAGE INCLUDING COMPRESSION)%s"
                        .formatted(partition, table.sql(), tablespace),
                PostgresShape.replicaIdentityDdl(partition),
                "ALTER TABLE %s ATTACH PARTITION %s FOR VALUES FROM (%d) TO (%s)"
                        .formatted(
                                table.sql(),
                                partition,
                                blocks.first(),
                                blocks.last() == Long.MAX_VALUE ? "MAXVALUE" : blocks.last() + 1));
    }

    /**
     * Gives partitions the owner of a table, and takes from them what default privileges have granted, which would
     * outlast a REVOKE on the table. Rights on the table are enough to read through it.
     */
    static List<String> restrictions(PostgresSession session, Relation table, List<String> partitions)
            throws SQLException {
        return session.strings("""
                WITH t AS (SELECT * FROM pg_class WHERE oid = ?::oid),
                p AS (SELECT * FROM pg_class WHERE oid = ANY (?::text[]::regclass[]))
                SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', p.oid::regclass,
                  CASE g.grantee WHEN 0 THEN 'PUBLIC' ELSE g.grantee::regrole::text END), 1
                FROM t, p, aclexplode(p.relacl) g
                WHERE g.grantee NOT IN (t.relowner, p.relowner)
                UNION ALL SELECT format('ALTER TABLE %s ENABLE ROW LEVEL SECURITY', p.oid::regclass), 2
                FROM t, p WHERE t.relrowsecurity AND NOT p.relrowsecurity
                UNION ALL SELECT format('ALTER TABLE %s OWNER TO %s', p.oid::regclass, t.relowner::regrole), 3
                FROM t, p WHERE p.relowner <> t.relowner
                ORDER BY 2
                """, table.oid(), partitions.toArray(String[]::new));
    }

    /** No name is used twice, so it stays free through a rebuild, and a late DROP finds nothing. */
    private String name(BlockRange blocks) {
        String unique = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextInt());
        return Identifiers.fitted(target.tableOnceSwitched(), "_p" + blocks.first() + "_" + unique);
    }

    private static String tablespaceClause(PostgresSession session, Relation table) throws SQLException {
        return String.join("", session.strings("""
                SELECT format(' TABLESPACE %I', spcname) FROM pg_class c JOIN pg_tablespace s ON s.oid = c.reltablespace
                WHERE c.oid = ?::oid
                """, table.oid()));
    }

    /** The table was dropped, replaced or unmarked, which the next claim looks into. */
    private Partitions read(PostgresSession session) throws SQLException {
        return reader.read(session, database.settings().dataSchema(), target.table())
                .orElseThrow(PostgresErrors::fenced);
    }
}
