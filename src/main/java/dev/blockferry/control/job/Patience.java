package dev.blockferry.control.job;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Ledger;
import dev.blockferry.engine.ExportContext;
import dev.blockferry.engine.LedgerCompatibility;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Snapshot;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * How long a dry run waits for a destination's first answers about a table. What follows has no limit, since it may have
 * to search a large table.
 *
 * @param whereBilled for a warehouse, which may have to resume
 */
record Patience(Duration usual, Duration whereBilled) {
    static final Patience STANDARD = new Patience(Duration.ofSeconds(10), Duration.ofSeconds(60));

    /** Also throws what reading the table's position throws. */
    void requireAnswer(ExportContext table, String name) {
        boolean billed = table.traits().billedWhileAwake();
        Duration limit = billed ? whereBilled : usual;
        // Listed outside the limit. In a warehouse no lock keeps a reader out, so its table need not be asked.
        Snapshot snapshot = billed ? Snapshot.EMPTY : table.source().snapshot();
        if (!finishes(limit, () -> ask(table, snapshot))) {
            throw new BlockferryException(
                    DestinationError.DESTINATION_UNREACHABLE,
                    "The destination did not answer about table %s within %d s. Look for locks on it, and check the server and the network."
                            .formatted(name, limit.toSeconds()));
        }
    }

    /** The position lies elsewhere, so only a rehearsal meets a lock on the table itself. */
    private static void ask(ExportContext table, Snapshot snapshot) {
        Optional<Ledger> ledger = table.target().ledger();
        if (snapshot instanceof Chain chain) {
            try {
                table.target().rehearse(LedgerCompatibility.layout(table.spec(), chain, ledger));
            } catch (BlockferryException _) {
                // An answer all the same. Whether it stands depends on the job's transition, which the dry run knows.
            }
        }
    }

    /** The call cannot be interrupted. One that is given up ends by itself. */
    private static boolean finishes(Duration limit, Runnable call) {
        FutureTask<?> task = new FutureTask<>(call, true);
        Thread.ofPlatform().daemon().name("deadline").start(task);
        try {
            task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
            return true;
        } catch (TimeoutException _) {
            return false;
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return false;
        }
    }
}
