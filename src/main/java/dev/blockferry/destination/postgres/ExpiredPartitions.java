package dev.blockferry.destination.postgres;

import dev.blockferry.destination.TableDesign;
import dev.blockferry.destination.postgres.Partitions.Partition;
import dev.blockferry.error.BlockferryException;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * Drops the partitions that a commit has declared expired. That commit was fenced, and this need not be: such a
 * partition never takes rows again, and no other ever gets its name.
 *
 * <p>Each is detached first, since dropping an attached one locks the table's readers out.
 */
record ExpiredPartitions(Database database, String table, Leftovers leftovers) {
    /**
     * Declares, in a fenced transaction that writes no rows, that the partitions up to a block have expired. Returns the
     * block below which all rows will go with their partitions.
     */
    static long declare(PostgresSession session, Relation table, long lastBlock) throws SQLException {
        if (table.partitionMark().isEmpty()) {
            return 0;
        }
        table.lockAgainstDdl(session);
        Partitions partitions =
                Partitions.of(session, table.schema(), table.name()).orElseThrow(PostgresErrors::fenced);
        long firstKept =
                partitions.at(lastBlock + 1).map(kept -> kept.blocks().first()).orElse(lastBlock + 1);
        if (firstKept > partitions.mark().expiredBelow()) {
            session.execute(Script.of(partitions.mark().expireBelow(partitions.table(), firstKept)));
        }
        return firstKept;
    }

    /** Waits for the queries that may be reading them, for as long as the chore lasts. */
    void drop(Chore chore, BooleanSupplier goOn) {
        Optional<Partitions> found = chore.briefly(this::read);
        if (found.isEmpty() || found.get().mark().expiredBelow() == 0) {
            return;
        }
        Relation parent = found.get().table();
        // With a foreign key, even a concurrent detach waits without limit for an exclusive lock on another table.
        boolean linked = chore.briefly(session -> UserObjects.hasForeignKeys(session, parent));
        for (Partition partition : inOrder(found.get())) {
            if (!goOn.getAsBoolean()) {
                return;
            }
            if (linked) {
                chore.briefly(session -> dropUnderLock(session, parent, List.of(partition)));
            } else {
                dropConcurrently(chore, parent, partition);
            }
        }
        chore.briefly(session -> withdraw(session, parent));
    }

    /** For a claim that may write below the floor, maybe with no upkeep running. Does nothing beside a long reader. */
    static void tryToDrop(PostgresSession session, Relation table) throws SQLException {
        List<Partition> expired = Partitions.of(session, table).stream()
                .flatMap(partitions -> inOrder(partitions).stream())
                .limit(TableDesign.MOST_PARTITIONS_AT_ONCE)
                .toList();
        if (expired.isEmpty()) {
            return;
        }
        session.execute(Script.of("SAVEPOINT expired"));
        try {
            dropUnderLock(session, table, expired);
        } catch (SQLException | BlockferryException e) {
            if (e instanceof SQLException failed && PostgresErrors.lostConnection(failed)) {
                throw failed;
            }
            session.execute(Script.of("ROLLBACK TO expired"));
        }
    }

    /** The server allows only one that is half detached, so that one is first. */
    private static List<Partition> inOrder(Partitions partitions) {
        return partitions.expired().stream()
                .sorted(Comparator.comparing(Partition::detaching).reversed())
                .toList();
    }

    private void dropConcurrently(Chore chore, Relation parent, Partition partition) {
        String sql = partition.relation().sql();
        if (partition.detaching()) {
            // It keeps new partitions from being attached while it waits.
            chore.briefly(session -> session.execute(Script.of(detachDdl(parent, partition))));
        } else {
            chore.briefly(session -> session.execute(Script.of(leftovers.labelDdl(partition.relation()))));
            chore.concurrently(detachDdl(parent, partition) + " CONCURRENTLY");
        }
        chore.briefly(session -> session.executePatiently(Script.of("DROP TABLE IF EXISTS " + sql)));
    }

    private static long dropUnderLock(PostgresSession session, Relation parent, List<Partition> partitions)
            throws SQLException {
        Readers.awaitGapToDrop(session, parent);
        Script script = new Script();
        partitions.forEach(partition -> script.add(detachDdl(parent, partition))
                .add("DROP TABLE " + partition.relation().sql()));
        return session.executePatiently(script);
    }

    private static String detachDdl(Relation parent, Partition partition) {
        return "ALTER TABLE " + parent.sql() + " DETACH PARTITION "
                + partition.relation().sql() + (partition.detaching() ? " FINALIZE" : "");
    }

    /** Once all are gone. A mark that stayed would also doom a partition that the user attaches there later. */
    private long withdraw(PostgresSession session, Relation parent) throws SQLException {
        parent.lockAgainstDdl(session);
        Optional<Partitions> clear = read(session).filter(now -> now.expired().isEmpty());
        return clear.isEmpty()
                ? 0
                : session.execute(
                        Script.of(clear.get().mark().expireBelow(clear.get().table(), 0)));
    }

    private Optional<Partitions> read(PostgresSession session) throws SQLException {
        return Partitions.of(session, schema(), table);
    }

    private String schema() {
        return database.settings().dataSchema();
    }
}
