package dev.blockferry.snowflake;

import java.util.function.Function;
import org.apache.arrow.memory.BufferAllocator;

/**
 * What the tables of one provider share.
 *
 * @param fileBytes the size at which a staged file ends
 */
record Account(
        SnowflakeSettings settings, Sessions sessions, Publisher publisher, BufferAllocator allocator, long fileBytes) {
    <T> T call(TableNames names, Function<Session, T> work) {
        return sessions.call(tag("table", names), work);
    }

    /** Uploads have sessions of their own, so that they go on while a commit runs. */
    Stage stage(TableNames names) {
        return new Stage(sessions, tag("stage", names), names);
    }

    void retireSessions(TableNames names) {
        sessions.retire(tag("table", names));
    }

    void retireStageSessions(TableNames names) {
        sessions.retire(tag("stage", names));
    }

    private static String tag(String purpose, TableNames names) {
        return "blockferry " + purpose + " " + names.table();
    }
}
