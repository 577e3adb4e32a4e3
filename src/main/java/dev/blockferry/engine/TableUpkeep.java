package dev.blockferry.engine;

import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.Upkeep;
import dev.blockferry.error.Fault;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An export's side of its table's {@link Upkeep}. It outlasts claims, so that a retry or a repair costs no index build. */
final class TableUpkeep implements AutoCloseable {
    /** Short enough for a stop to be acknowledged in time. */
    private static final Duration WAIT = Duration.ofSeconds(1);

    private final ExportContext context;
    private volatile @Nullable Upkeep upkeep;

    TableUpkeep(ExportContext context) {
        this.context = context;
    }

    /** The table may have been made again, or have failed over, since the last claim. */
    void claimed(Optional<Ledger> recorded) {
        if (recorded.isEmpty()) {
            close();
        }
        Optional.ofNullable(upkeep).ifPresent(Upkeep::lookAgain);
    }

    /** After each step of a table that has not reached an end block. */
    void pursue(ExportStatus seen) {
        boolean following = seen.state() == TableState.FOLLOWING;
        seen.recorded()
                .filter(ledger -> following || ledger.origin().floor() > 0)
                .ifPresent(ledger -> pursue(ledger, following ? Upkeep.Stage.FOLLOWING : Upkeep.Stage.BACKFILLING));
    }

    /** Waits a little, and returns whether a table that has all its rows is done. */
    boolean finish(Ledger ledger) {
        Upkeep running = pursue(ledger, Upkeep.Stage.ENDED);
        boolean done = running.await(WAIT);
        running.takeNews().forEach(context.supervisor()::indexing);
        return done;
    }

    Optional<Fault> failure() {
        return Optional.ofNullable(upkeep).flatMap(Upkeep::failure);
    }

    @Override
    public void close() {
        Upkeep running = upkeep;
        upkeep = null;
        if (running != null) {
            running.close();
        }
    }

    private Upkeep pursue(Ledger ledger, Upkeep.Stage stage) {
        Upkeep running = upkeep;
        if (running == null) {
            running = context.target()
                    .upkeep(context.spec().design(), context.spec().membership());
            upkeep = running;
        }
        running.pursue(ledger, stage);
        running.takeNews().forEach(context.supervisor()::indexing);
        return running;
    }
}
