package dev.blockferry.destination.postgres;

import static dev.blockferry.destination.DestinationError.DESTINATION_BLOCKED;
import static dev.blockferry.destination.DestinationError.DESTINATION_FENCED;
import static dev.blockferry.destination.DestinationError.DESTINATION_UNREACHABLE;
import static dev.blockferry.destination.DestinationError.SCHEMA_MISMATCH;
import static dev.blockferry.destination.DestinationError.VALUE_DOES_NOT_FIT;

import dev.blockferry.error.BlockferryException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/** Says what an error of the driver or the server means. What is not known to be final is taken to pass. */
final class PostgresErrors {
    /** In the error that a failed check of the token raises. */
    static final String FENCE = "blockferry: this claim on the table is no longer current";

    private PostgresErrors() {}

    /** The session is gone, so what the server did last is not known. */
    static boolean lostConnection(SQLException e) {
        return server(e).isEmpty() || LostConnection.explains(e);
    }

    static BlockferryException translate(SQLException e) {
        if (reason(e).contains(FENCE)) {
            return fenced();
        }
        if (lostConnection(e)) {
            return new BlockferryException(
                    DESTINATION_UNREACHABLE,
                    "The connection to PostgreSQL was lost: %s. Check the server and the network if this goes on."
                            .formatted(reason(e)),
                    e);
        }
        if (hasState(e, "54011")) {
            return new BlockferryException(
                    SCHEMA_MISMATCH, "PostgreSQL refused the table: " + reason(e) + ". Export fewer columns.", e);
        }
        return new BlockferryException(DESTINATION_BLOCKED, "PostgreSQL refused: " + reason(e) + ". " + advice(e), e);
    }

    /** Whether the server refused the rows themselves, so that sending them again cannot help. */
    static boolean refusedValue(SQLException e) {
        if (reason(e).contains(FENCE) || lacksPartition(e) || lostConnection(e)) {
            return false;
        }
        boolean tooLarge = reason(e).startsWith("invalid memory alloc request size");
        return tooLarge || hasState(e, "22", "23", "54", "P0001");
    }

    static BlockferryException unfit(String place, String reason, Throwable cause) {
        return new BlockferryException(
                VALUE_DOES_NOT_FIT,
                "PostgreSQL cannot store %s: %s. Change the table's column or constraint, or leave the column out of"
                                .formatted(place, reason)
                        + " the export, and start the job again.",
                cause);
    }

    static BlockferryException fenced() {
        return new BlockferryException(
                DESTINATION_FENCED,
                "Another worker has claimed the table, or its recorded state is no longer what this one last wrote."
                        + " The export continues from what the destination records.");
    }

    static BlockferryException interrupted(InterruptedException e) {
        Thread.currentThread().interrupt();
        return new BlockferryException(DESTINATION_BLOCKED, "The wait for a connection was interrupted.", e);
    }

    /** Without the server's detail, which can quote whole rows. */
    static String reason(SQLException e) {
        if (e.getCause() instanceof SocketTimeoutException) {
            return "the server did not answer in time";
        }
        String message = server(e).map(ServerErrorMessage::getMessage).orElseGet(e::getMessage);
        return String.valueOf(message).strip().replaceFirst("\\.$", "");
    }

    static Optional<ServerErrorMessage> server(SQLException e) {
        return e instanceof PSQLException driver
                ? Optional.ofNullable(driver.getServerErrorMessage())
                : Optional.empty();
    }

    static boolean hasState(SQLException e, String... prefixes) {
        String state = Objects.requireNonNullElse(e.getSQLState(), "");
        for (String prefix : prefixes) {
            if (state.startsWith(prefix)) {
                return true;
            }
        }
        return false;
    }

    static boolean lacksPartition(SQLException e) {
        return hasState(e, "23514")
                && server(e).map(ServerErrorMessage::getConstraint).isEmpty();
    }

    private static String advice(SQLException e) {
        if (lacksPartition(e)) {
            return "Add a partition for the next blocks; the export then goes on. Or set partition_blocks, to have them made.";
        }
        return switch (Objects.requireNonNullElse(e.getSQLState(), "")) {
            case "42501" -> "Grant what is missing; testing the provider lists it.";
            case "25006" -> "The server is read-only; the export goes on once it takes writes.";
            case "55P03", "40P01" -> "Another session holds a lock on the table or its state; see pg_stat_activity.";
            case "53100" -> "Free some disk space on the server.";
            case "53200" ->
                "If the table has thousands of partitions, raise the server's max_locks_per_transaction; else see its log.";
            case "42P01", "42703", "3F000" -> "The table or its state was changed; the next attempt checks them again.";
            default -> "See the server's log (SQLSTATE " + e.getSQLState() + ").";
        };
    }
}
