package dev.blockferry.snowflake;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Ledger;
import dev.blockferry.error.BlockferryException;
import java.util.Locale;
import java.util.Set;
import tools.jackson.databind.json.JsonMapper;

/**
 * Puts a rebuilt table in another's place. That takes DDL, which no transaction can hold. So one transaction moves the
 * state and records the intent in both fences; the DDL follows, and whoever next wants to write either table finishes
 * it first.
 */
final class Switch {
    private Switch() {}

    /** Stored as JSON in the fences. */
    record Intent(String id, String table, String rebuilt, boolean liveView) {}

    static void run(
            Session session, Shape shape, Survey before, TableNames rebuilt, Fence.Owner owner, Runnable permit) {
        TableNames names = shape.names();
        Survey source = Survey.take(session, rebuilt, owner);
        Fence.Row sourceFence = source.fence();
        if (sourceFence != null && sourceFence.pendingSwitch() != null) {
            finish(session, names, sourceFence.pendingSwitch());
            return;
        }
        if (!source.hasTable() && source.listed().isEmpty() && before.hasTable()) {
            return;
        }
        var columns = source.columns(session, shape);
        var _ = checkComplete(session, source);
        shape.checkFit(columns);
        if (before.hasTable()) {
            new Dependents(session, names).checkCanFollow(before.columns(session, shape), columns, before, source);
        }
        before.createState(session, owner).forEach(session::define);
        String intent = JsonMapper.shared()
                .writeValueAsString(new Intent(
                        Fence.randomId().replace("-", "").toUpperCase(Locale.ROOT),
                        names.table().name(),
                        rebuilt.table().name(),
                        shape.softDeletes()));
        moveState(session, shape, before, source, owner, intent, permit);
        finish(session, names, intent);
    }

    /** A writer may hold either lock for long, and seizing rolls back, so both are cleared of writers first. */
    private static void moveState(
            Session session,
            Shape shape,
            Survey before,
            Survey source,
            Fence.Owner owner,
            String intent,
            Runnable permit) {
        TableNames names = shape.names();
        Fence from = new Fence(session, source.names().fence());
        Fence.Row writing = from.seize();
        Fence.Row rebuilt = writing.claimedBy(writing.owner());
        from.write(writing, rebuilt);
        from.commit();

        Fence to = new Fence(session, names.fence());
        Fence.Row old = to.seize();
        permit.run();
        checkNotPending(old, names);
        var _ = before.underLock(session, old, owner);
        from = new Fence(session, source.names().fence());
        from.lock(rebuilt);
        Ledger ledger = checkComplete(session, source.underLock(session, rebuilt, owner));
        Fence.Row next = new Fence.Row(
                owner,
                old.epoch() + 1,
                Fence.randomId(),
                // Above both, so that the moved log stays in order and no late update of the old position applies.
                Math.max(old.sequence(), rebuilt.sequence()) + 1,
                ledger,
                rebuilt.hasRows(),
                intent);
        new History(session, names).replaceWith(source.names());
        ExportState.delete(session, names);
        ExportState.delete(session, source.names());
        ExportState.Entry.of(names, shape.layout(), next, ledger).insert(session, Set.of());
        from.write(rebuilt, rebuilt.claimedBy(owner).recording(null, false).switching(intent));
        to.write(old, next);
        to.commit();
    }

    /**
     * Can be repeated, by any worker. The rebuilt table first gets a name of this switch alone, so a stalled worker's
     * late CLONE finds nothing to clone.
     *
     * @param either the names of one of the two tables
     */
    static void finish(Session session, TableNames either, String json) {
        Intent intent = JsonMapper.shared().readValue(json, Intent.class);
        TableNames names = either.sibling(intent.table());
        TableNames rebuilt = either.sibling(intent.rebuilt());
        Fence fence = new Fence(session, names.fence());
        if (json.equals(fence.read().pendingSwitch())) {
            ObjectName incoming = names.incoming(intent.id());
            session.define("ALTER TABLE IF EXISTS " + rebuilt.table().sql() + " RENAME TO " + incoming.sql());
            if (Catalog.exists(session, incoming)) {
                // Atomic for readers, copies no data, and keeps the grants of the table that it replaces.
                session.define("CREATE OR REPLACE TABLE %s CLONE %s COPY GRANTS"
                        .formatted(names.table().sql(), incoming.sql()));
                session.define("DROP TABLE IF EXISTS " + incoming.sql());
            }
            if (intent.liveView()) {
                session.define(Shape.createLiveView(
                        names, Catalog.columns(session, names.table()).keySet()));
                session.define("DROP VIEW IF EXISTS " + rebuilt.liveView().sql());
            }
            Fence.Row row = fence.seize();
            if (json.equals(row.pendingSwitch())) {
                fence.write(row, row.switching(null));
                fence.commit();
            } else {
                session.rollback();
            }
        }
        session.define("DROP TABLE IF EXISTS " + rebuilt.digests().sql());
        session.define("DROP TABLE IF EXISTS " + rebuilt.fence().sql());
    }

    static void checkNotPending(Fence.Row locked, TableNames names) {
        if (locked.pendingSwitch() != null) {
            throw new BlockferryException(
                    DestinationError.DESTINATION_BLOCKED,
                    names.table() + " is being switched to its rebuilt table. The next attempt finishes that first.");
        }
    }

    private static Ledger checkComplete(Session session, Survey rebuilt) {
        rebuilt.disagreement(session).ifPresent(refusal -> {
            throw refusal;
        });
        return rebuilt.ledger()
                .orElseThrow(() -> new BlockferryException(
                        DestinationError.DESTINATION_STATE_MISMATCH,
                        "The rebuilt table %s has no position, so it cannot replace another. Rebuild it first."
                                .formatted(rebuilt.names().table())));
    }
}
