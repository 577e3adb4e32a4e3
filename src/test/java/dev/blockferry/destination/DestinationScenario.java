package dev.blockferry.destination;

import static dev.blockferry.destination.Batches.TEXT;
import static dev.blockferry.destination.Batches.field;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.Checkpoint;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;
import org.assertj.core.api.AbstractStringAssert;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** The words in which tests of a destination are written. The usual table has one row a block, noting its fork. */
public abstract class DestinationScenario<F extends DestinationFixture> {
    protected static final Target EVENTS = target("events");
    protected static final Schema NOTES = Batches.schema(field("note", TEXT));
    protected static final Layout REPLACE = layout(NOTES, ReorgPolicy.REPLACE);
    protected static final Layout SOFT_DELETE = layout(NOTES, ReorgPolicy.SOFT_DELETE);
    protected static final BlockRange EVERYTHING = new BlockRange(0, Long.MAX_VALUE);

    protected final Batches batches = new Batches();
    protected F warehouse;
    protected Destination destination;
    protected TargetTable table;

    protected abstract F newFixture();

    @BeforeEach
    final void openWarehouse() {
        warehouse = newFixture();
        destination = warehouse.open();
        table = destination.table(EVENTS);
    }

    @AfterEach
    final void closeWarehouse() {
        batches.close();
        if (warehouse != null) {
            warehouse.close();
        }
    }

    protected static Target target(String table) {
        return new Target(table, "acme/chain", "events");
    }

    protected static Layout layout(Schema schema, ReorgPolicy policy) {
        return new Layout(schema, policy, List.of("mainnet"), List.of("events"));
    }

    protected static Layout layout(Schema schema) {
        return layout(schema, ReorgPolicy.REPLACE);
    }

    protected static Ledger ledger(long position) {
        return ledger(REPLACE, position, 0);
    }

    protected static Ledger ledger(Layout layout, long position, long horizon) {
        List<Ledger.Column> columns = layout.schema().getFields().stream()
                .map(field -> new Ledger.Column(field.getName(), field.getType().toString()))
                .toList();
        return new Ledger(
                new Ledger.Origin("hash", columns, layout.policy(), 0, 0, 0, Long.MIN_VALUE),
                List.of(new Checkpoint(position, Map.of("mainnet", position), "token '\"\\é " + position)),
                horizon,
                position,
                new Ledger.Totals(Math.max(position, 0), 0, 0, Losses.NONE),
                AuditNotes.NONE);
    }

    protected static List<BlockDigest> digests(long first, long last) {
        return LongStream.rangeClosed(first, last)
                .mapToObj(block -> new BlockDigest(block, 1, Long.MIN_VALUE + block))
                .toList();
    }

    protected VectorSchemaRoot notes(long first, long last, String note) {
        return batches.of(
                NOTES,
                LongStream.rangeClosed(first, last)
                        .mapToObj(block -> List.of(block, note))
                        .toList());
    }

    /** Claims the table, commits blocks of fork {@code a}, and lets go. */
    protected void export(TargetTable into, Layout layout, long first, long last) {
        export(into, layout, notes(first, last, "a"), first, last);
    }

    protected Losses export(TargetTable into, Layout layout, VectorSchemaRoot batch, long first, long last) {
        try (Writer writer = into.claim(layout);
                Load load = writer.begin(Correction.NONE)) {
            load.write(batch);
            Losses losses = load.finish();
            assertCommitted(load.commit(ledger(layout, last, 0), digests(first, last)));
            return losses;
        }
    }

    protected Outcome load(Writer writer, long first, long last) {
        return load(writer, Correction.NONE, first, last, "a");
    }

    /** Has no rows if {@code first} is above {@code last}, which is the new position. */
    protected Outcome load(Writer writer, Correction correction, long first, long last, String note) {
        return load(writer, correction, first, last, note, last);
    }

    protected Outcome load(Writer writer, Correction correction, long first, long last, String note, long position) {
        try (Load load = writer.begin(correction)) {
            if (first <= last) {
                load.write(notes(first, last, note));
            }
            load.finish();
            return load.commit(ledger(position), digests(first, last));
        } catch (BlockferryException e) {
            return new Outcome.Rejected(e.fault());
        }
    }

    /** Such as {@code 1a 2a 3b}. */
    protected String contents(String relation) {
        return String.join(
                        " ",
                        warehouse.query("SELECT _block_num, note FROM " + warehouse.table(relation) + " ORDER BY 1, 2"))
                .replace("|", "");
    }

    protected String contents() {
        return contents("events");
    }

    protected List<String> positions() {
        return warehouse.query("SELECT network, block_number FROM " + warehouse.state("amp_export_state")
                + " WHERE block_number IS NOT NULL AND target_table = '" + warehouse.storedName("events")
                + "' ORDER BY 1");
    }

    protected static List<Long> fingerprints(StoredRows rows, VectorSchemaRoot batch) {
        long[] fingerprints = new long[batch.getRowCount()];
        rows.fingerprints(batch, fingerprints);
        return LongStream.of(fingerprints).boxed().toList();
    }

    protected static List<Long> scan(StoredRows rows, BlockRange range) {
        List<Long> fingerprints = new ArrayList<>();
        rows.scan(range, (_, fingerprint) -> fingerprints.add(fingerprint));
        return fingerprints;
    }

    protected static void assertVerifies(StoredRows rows, VectorSchemaRoot batch) {
        assertThat(scan(rows, EVERYTHING)).containsExactlyInAnyOrderElementsOf(fingerprints(rows, batch));
    }

    protected static void assertCommitted(Outcome outcome) {
        assertThat(outcome).isInstanceOf(Outcome.Committed.class);
    }

    protected static AbstractStringAssert<?> assertRejected(Outcome outcome, DestinationError code) {
        assertThat(outcome).isInstanceOf(Outcome.Rejected.class);
        return assertRefused(code, outcome::rowsRetiredOrThrow);
    }

    /** Returns an assertion on the message. */
    protected static AbstractStringAssert<?> assertRefused(DestinationError code, ThrowingCallable call) {
        BlockferryException refusal = assertThatExceptionOfType(BlockferryException.class)
                .isThrownBy(call)
                .actual();
        assertThat(refusal.code()).as(refusal.getMessage()).isEqualTo(code);
        return assertThat(refusal.getMessage());
    }
}
