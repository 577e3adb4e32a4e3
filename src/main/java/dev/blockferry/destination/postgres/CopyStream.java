package dev.blockferry.destination.postgres;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.blockferry.destination.Losses;
import dev.blockferry.destination.postgres.PostgresShape.Binding;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.ServerErrorMessage;

/** One transaction's rows for a table, in binary COPY. */
final class CopyStream {
    /** The signature, no flags and no extension. */
    static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);

    static final int END_OF_ROWS = -1;

    private static final int SEND_AT = 120 << 10;
    private static final int SCRATCH_BYTES = 1 << 10;
    private static final Pattern CONTEXT =
            Pattern.compile("^COPY .*, line (\\d+)(?:, column (.*))?$", Pattern.MULTILINE);

    private final PostgresSession session;
    private final List<PostgresColumn> columns;
    private final String statement;
    private final CopyBuffer buffer = new CopyBuffer();
    private final CopyBuffer scratch = new CopyBuffer(SCRATCH_BYTES);
    private final RowBlocks sent = new RowBlocks();
    private @Nullable CopyIn copy;
    private boolean ended;
    private long stored;
    private long rowsBeforeCopy;

    CopyStream(PostgresSession session, Binding binding) {
        this.session = session;
        columns = binding.columns();
        String names =
                Identifiers.quoteAll(columns.stream().map(PostgresColumn::name).toList());
        statement = "COPY " + binding.table() + " (" + names + ") FROM STDIN (FORMAT binary)";
    }

    void write(VectorSchemaRoot batch) throws SQLException {
        if (copy == null) {
            copy = session.copy().copyIn(statement);
            rowsBeforeCopy = rows();
            buffer.put(HEADER);
        }
        RowEncoder encoder = new RowEncoder(columns, batch);
        TupleEncoder tuples = new TupleEncoder(columns, batch, scratch);
        sent.add(batch);
        for (int from = 0, to; from < batch.getRowCount(); from = to) {
            to = tuples.endOfRun(from);
            if (!tuples.tryWrite(from, to, buffer)) {
                for (int row = from; row < to; row++) {
                    writeAlone(encoder, row);
                }
            }
            sendIfFull();
        }
    }

    private void writeAlone(RowEncoder encoder, int row) throws SQLException {
        buffer.putShort(columns.size());
        if (!encoder.tryWrite(row, buffer)) {
            stream(encoder, row);
        }
        sendIfFull();
    }

    private void sendIfFull() throws SQLException {
        if (buffer.size() >= SEND_AT) {
            session.send(requireNonNull(copy), buffer, false);
        }
    }

    /** Returns true, once, if the server stored fewer rows in the table than were sent. */
    boolean end() throws SQLException {
        if (ended) {
            return false;
        }
        ended = true;
        pause();
        return stored < rows();
    }

    /** Ends the running COPY. The next rows begin another, which sees the table as it is by then. */
    void pause() throws SQLException {
        CopyIn running = copy;
        if (running != null) {
            buffer.putShort(END_OF_ROWS);
            session.send(running, buffer, true);
            stored += running.endCopy();
            copy = null;
        }
    }

    long rows() {
        return sent.rows();
    }

    /** Of the rows that were sent. */
    BlockRange blocks() {
        return sent.range();
    }

    Losses losses() {
        return buffer.losses().plus(scratch.losses());
    }

    /** Names the block and the column as closely as the server's error allows. */
    BlockferryException refusal(SQLException e) {
        Optional<ServerErrorMessage> error = PostgresErrors.server(e);
        Matcher context =
                CONTEXT.matcher(error.map(ServerErrorMessage::getWhere).orElse(""));
        boolean located = context.find();
        long row = located ? rowsBeforeCopy + Long.parseLong(context.group(1)) - 1 : Long.MAX_VALUE;
        String place = sent.placeOf(row);
        String column = error.map(ServerErrorMessage::getColumn).orElse(located ? context.group(2) : null);
        return PostgresErrors.unfit(
                column == null ? place : place + ", column " + Identifiers.quote(column), PostgresErrors.reason(e), e);
    }

    private void stream(RowEncoder encoder, int row) throws SQLException {
        session.send(requireNonNull(copy), buffer, false);
        try {
            encoder.stream(row, this::send, buffer);
        } catch (SendFailed e) {
            throw e.failure;
        }
    }

    private void send(CopyBuffer piece) {
        try {
            session.send(requireNonNull(copy), piece, false);
        } catch (SQLException e) {
            throw new SendFailed(e);
        }
    }

    /** Carries an error through the writers of values, which know nothing of SQL. */
    private static final class SendFailed extends RuntimeException {
        private static final long serialVersionUID = 1L;

        private final SQLException failure;

        SendFailed(SQLException failure) {
            super(failure);
            this.failure = failure;
        }
    }
}
