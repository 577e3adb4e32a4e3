package dev.blockferry.destination.postgres;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Bounds a provider's connections and gives up idle ones. Loads may hold all but one, because a load's owner may need
 * to read the table before it can finish.
 */
final class ConnectionPool implements AutoCloseable {
    // A running export commits every few seconds and should not have to sign in each time.
    private static final long IDLE_MILLIS_WHILE_CLAIMED = 60_000;
    private static final long IDLE_MILLIS = 1_000;
    private static final long SWEEP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final PostgresSettings settings;
    private final Semaphore slots;
    private final Semaphore loadSlots;
    private final Semaphore choreSlots = new Semaphore(1, true);
    private final AtomicInteger claims = new AtomicInteger();

    // Guarded by this. The most recently used session is first, so that a surplus ages.
    private final Deque<PostgresSession> idle = new ArrayDeque<>();
    private final Set<PostgresSession> busy = new HashSet<>();
    private boolean sweeping;
    private boolean closed;

    ConnectionPool(PostgresSettings settings) {
        this.settings = settings;
        slots = new Semaphore(settings.maxConnections(), true);
        loadSlots = new Semaphore(settings.maxConnections() - 1, true);
    }

    /** Runs the work in the transaction that {@code opening} begins, and commits it. */
    <T> T transaction(Script opening, PostgresSession.Work<T> work) {
        try (Slot slot = slot()) {
            PostgresSession session = slot.open(opening);
            T result = work.run(session);
            session.execute(Script.of("COMMIT"));
            return result;
        } catch (SQLException e) {
            throw PostgresErrors.translate(e);
        }
    }

    Slot loadSlot() {
        return acquire(List.of(loadSlots, slots));
    }

    /** One at a time, and in place of a load, because it may be held for hours. */
    Slot choreSlot() {
        return acquire(List.of(choreSlots, loadSlots, slots));
    }

    /** Does not overtake those who wait. */
    Optional<Slot> tryLoadSlot() {
        if (loadSlots.hasQueuedThreads() || slots.hasQueuedThreads() || !loadSlots.tryAcquire()) {
            return Optional.empty();
        }
        if (!slots.tryAcquire()) {
            loadSlots.release();
            return Optional.empty();
        }
        return Optional.of(new Slot(List.of(loadSlots, slots)));
    }

    void claimOpened() {
        claims.incrementAndGet();
    }

    void claimClosed() {
        claims.decrementAndGet();
    }

    @Override
    public void close() {
        synchronized (this) {
            closed = true;
            busy.forEach(PostgresSession::abort);
        }
        dropIdle(-1);
    }

    private Slot slot() {
        try {
            if (!slots.tryAcquire(2, TimeUnit.MINUTES)) {
                throw new BlockferryException(
                        DestinationError.DESTINATION_BLOCKED,
                        "All %d connections of the provider stayed busy. Raise its max_connections if this goes on."
                                .formatted(settings.maxConnections()));
            }
        } catch (InterruptedException e) {
            throw PostgresErrors.interrupted(e);
        }
        return new Slot(List.of(slots));
    }

    private Slot acquire(List<Semaphore> limits) {
        for (int held = 0; held < limits.size(); held++) {
            try {
                limits.get(held).acquire();
            } catch (InterruptedException e) {
                limits.subList(0, held).forEach(Semaphore::release);
                throw PostgresErrors.interrupted(e);
            }
        }
        return new Slot(limits);
    }

    private synchronized @Nullable PostgresSession takeIdle() {
        PostgresSession session = idle.pollFirst();
        if (session != null) {
            busy.add(session);
        }
        return session;
    }

    private PostgresSession connect() {
        PostgresSession session = PostgresSession.connect(settings);
        synchronized (this) {
            if (!closed) {
                busy.add(session);
                if (!sweeping) {
                    sweeping = true;
                    Thread.ofPlatform().daemon().name("postgres-pool").start(this::sweep);
                }
                return session;
            }
        }
        session.close();
        throw new BlockferryException(DestinationError.DESTINATION_UNREACHABLE, "The provider has been closed.");
    }

    private void giveBack(PostgresSession session) {
        synchronized (this) {
            busy.remove(session);
            if (!closed && session.isReusable()) {
                session.markUsed();
                idle.addFirst(session);
                return;
            }
        }
        session.abort();
    }

    private void sweep() {
        while (true) {
            LockSupport.parkNanos(SWEEP_NANOS);
            dropIdle(claims.get() > 0 ? IDLE_MILLIS_WHILE_CLAIMED : IDLE_MILLIS);
            synchronized (this) {
                busy.stream().filter(PostgresSession::isStuck).forEach(PostgresSession::abort);
                if (idle.isEmpty() && busy.isEmpty()) {
                    sweeping = false;
                    return;
                }
            }
        }
    }

    private void dropIdle(long olderThanMillis) {
        List<PostgresSession> dropped = new ArrayList<>();
        synchronized (this) {
            while (!idle.isEmpty() && idle.getLast().millisSinceUse() > olderThanMillis) {
                dropped.add(idle.removeLast());
            }
        }
        dropped.forEach(PostgresSession::close);
    }

    /** The right to one connection. Closing it, from any thread, rolls back a transaction that is still open. */
    final class Slot implements AutoCloseable {
        private final List<Semaphore> limits;

        // Guarded by this.
        private @Nullable PostgresSession session;
        private boolean begun;
        private boolean released;

        private Slot(List<Semaphore> limits) {
            this.limits = limits;
        }

        /**
         * Begins a transaction. The opening commits nothing, so it doubles as the test of a kept connection: if that
         * has died, so have the others, and a new one is tried.
         */
        PostgresSession open(Script opening) throws SQLException {
            PostgresSession kept = takeIdle();
            if (kept != null) {
                try {
                    return begin(kept, opening);
                } catch (SQLException e) {
                    if (!PostgresErrors.lostConnection(e)) {
                        throw e;
                    }
                    letGo();
                    dropIdle(-1);
                }
            }
            return begin(connect(), opening);
        }

        @Override
        public synchronized void close() {
            letGo();
            if (!released) {
                released = true;
                limits.reversed().forEach(Semaphore::release);
            }
        }

        private PostgresSession begin(PostgresSession taken, Script opening) throws SQLException {
            synchronized (this) {
                session = taken;
                if (released) {
                    letGo();
                    throw PostgresErrors.fenced();
                }
            }
            taken.execute(opening);
            synchronized (this) {
                begun = true;
            }
            return taken;
        }

        private synchronized void letGo() {
            if (session != null) {
                // While its opening is under way, a session still looks idle.
                if (!begun) {
                    session.abort();
                }
                giveBack(session);
                session = null;
            }
        }
    }
}
