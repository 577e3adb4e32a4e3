package dev.blockferry.snowflake;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.error.BlockferryException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Set;

/** Gives Snowflake's errors a code and a next step. */
final class Errors {
    private static final int LOCK_TIMEOUT = 625;
    private static final int ALREADY_EXISTS = 2002;
    private static final Set<Integer> MISSING = Set.of(2003, 2043);

    /** The driver's own errors are numbered from here, and above them lie those of sessions and sign-in. */
    private static final int FIRST_CONNECTION_ERROR = 200_000;

    private Errors() {}

    static BlockferryException translate(SQLException e) {
        String state = Objects.requireNonNullElse(e.getSQLState(), "");
        if (e.getErrorCode() >= FIRST_CONNECTION_ERROR || state.startsWith("08") || state.startsWith("58")) {
            return new BlockferryException(
                    DestinationError.DESTINATION_UNREACHABLE,
                    "The session with Snowflake failed: " + sentence(e) + " If this lasts, check the network.",
                    e);
        }
        // Snowflake also files faults that pass under 22000, such as a staged file that is gone.
        if ((state.startsWith("22") && !state.equals("22000")) || state.startsWith("23")) {
            return new BlockferryException(
                    DestinationError.VALUE_DOES_NOT_FIT,
                    "Snowflake refused a value: " + sentence(e) + " Change the column or leave it out of the export.",
                    e);
        }
        String step = e.getErrorCode() == LOCK_TIMEOUT
                ? " End the transaction that SHOW LOCKS names."
                : " Test the provider to check its warehouse and grants.";
        return new BlockferryException(
                DestinationError.DESTINATION_BLOCKED, "Snowflake refused a statement: " + sentence(e) + step, e);
    }

    static boolean isLockTimeout(BlockferryException e) {
        return code(e) == LOCK_TIMEOUT;
    }

    static boolean isAlreadyThere(BlockferryException e) {
        return code(e) == ALREADY_EXISTS;
    }

    /** Snowflake does not tell a missing object from one that the role may not see. */
    static boolean isMissing(BlockferryException e) {
        return MISSING.contains(code(e));
    }

    static String sentence(Exception e) {
        String message = String.valueOf(e.getMessage()).replaceAll("\\s+", " ").strip();
        return message.endsWith(".") ? message : message + ".";
    }

    private static int code(BlockferryException e) {
        return e.getCause() instanceof SQLException cause ? cause.getErrorCode() : 0;
    }
}
