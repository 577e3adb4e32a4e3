package dev.blockferry.destination.postgres;

import dev.blockferry.destination.postgres.ConnectionPool.Slot;
import java.sql.SQLException;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Runs the statements of work that is done beside a table's loads, and lets another thread cancel them. */
final class Chore {
    /** Longer than autovacuum takes to give way. Loads may be queued behind the lock that is asked for. */
    private static final String BRIEF_WAIT = "1500";

    private final Database database;

    // Guarded by this.
    private @Nullable PostgresSession running;
    private boolean cancelled;

    /** Another session is doing the same work. */
    static final class Busy extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    Chore(Database database) {
        this.database = database;
    }

    /** A transaction that gives up on a lock quickly. */
    <T> T briefly(PostgresSession.Work<T> work) {
        Script opening = database.transactions().change().add("SELECT set_config('lock_timeout', ?, true)", BRIEF_WAIT);
        return database.pool().transaction(opening, session -> {
            requireWanted(null);
            return work.run(session);
        });
    }

    /**
     * A statement that runs outside a transaction, and waits without limit for those that began before it. A provider's
     * tables take turns at these, so that they cannot use up its connections.
     */
    void concurrently(String sql) {
        try (Slot slot = database.pool().choreSlot()) {
            PostgresSession session = slot.open(Script.of("SELECT"));
            requireWanted(session);
            try {
                // Only a whole session can be freed of the role's timeouts here, and a pooler's sessions are not ours.
                if (session.isDirect()) {
                    session.execute(Transactions.withoutTimeouts());
                }
                session.executeVerbatimPatiently(sql);
            } finally {
                // It has other settings now, and a request to cancel may still be on its way.
                finished();
                session.close();
            }
        } catch (SQLException e) {
            throw PostgresErrors.translate(e);
        }
    }

    /** The server would go on with a statement whose connection was merely closed. */
    void cancel() {
        PostgresSession session;
        synchronized (this) {
            cancelled = true;
            session = running;
        }
        if (session != null) {
            Thread.ofVirtual().name("postgres-cancel").start(session::cancel);
        }
    }

    synchronized boolean isCancelled() {
        return cancelled;
    }

    private synchronized void requireWanted(@Nullable PostgresSession session) {
        if (cancelled) {
            throw new CancellationException();
        }
        running = session;
    }

    private synchronized void finished() {
        running = null;
    }
}
