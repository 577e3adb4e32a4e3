package dev.blockferry.destination.postgres;

import java.time.Duration;

/**
 * How each kind of transaction begins. Every setting is local to it, so that a pooler in transaction mode is safe and a
 * user's defaults for timeouts, isolation and durability do not apply.
 */
final class Transactions {
    // Sequential scans are off because each of our statements has an index, and after a backfill the planner has no
    // statistics that would tell it so. That inflates the cost of catalog queries, which must not start the JIT.
    private static final String SETTINGS = """
            SELECT set_config('statement_timeout', '0', true), set_config('lock_timeout', ?, true),
              set_config('idle_in_transaction_session_timeout', ?, true), set_config('tcp_user_timeout', ?, true), set_config('jit', 'off', true),
              set_config('enable_seqscan', 'off', true), set_config('client_min_messages', 'error', true),
              CASE WHEN current_setting('synchronous_commit') = 'off'
                THEN set_config('synchronous_commit', 'on', true) END,
              CASE WHEN current_setting('transaction_timeout', true) <> '0'
                THEN set_config('transaction_timeout', '0', true) END
            """;
    private static final String NO_LIMIT = "0";
    // Below the usual socket timeout, so that a lock is reported as a lock.
    private static final long MAX_LOCK_WAIT_MILLIS = 30_000;

    private final String wait;
    private final String stall;

    Transactions(Duration takeoverWait) {
        wait = Long.toString(Math.min(takeoverWait.toMillis(), MAX_LOCK_WAIT_MILLIS));
        stall = Long.toString(Math.min(2 * takeoverWait.toMillis(), Integer.MAX_VALUE));
    }

    /** For a session that runs one statement outside any transaction, and is then closed. */
    static Script withoutTimeouts() {
        return Script.of("""
                SELECT set_config(name, '0', false) FROM pg_settings
                WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout')
                """);
    }

    /** Sees one moment. If its process freezes, the server ends it. */
    Script read() {
        return Script.of("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY").add(SETTINGS, wait, stall, stall);
    }

    /** For one statement that streams rows. If its process freezes, the server ends it, also while it is sending. */
    Script scan() {
        return Script.of("BEGIN ISOLATION LEVEL READ COMMITTED READ ONLY").add(SETTINGS, wait, stall, stall);
    }

    /** If its process freezes, the server ends it, and so frees its locks. */
    Script change() {
        return Script.of("BEGIN ISOLATION LEVEL READ COMMITTED").add(SETTINGS, wait, stall, stall);
    }

    /** Waits for its source and for its turn without limit. If its process freezes, the successor ends it. */
    Script load() {
        return Script.of("BEGIN ISOLATION LEVEL READ COMMITTED").add(SETTINGS, wait, NO_LIMIT, NO_LIMIT);
    }
}
