package dev.blockferry.destination;

import dev.blockferry.rows.BlockRange;
import java.util.List;
import org.apache.arrow.vector.VectorSchemaRoot;

/**
 * One microbatch on its way in. Calls come in the order write, finish, commit, close; from one thread at a time, though
 * not always the same one. Other loads of the same writer may be writing meanwhile.
 */
public interface Load extends AutoCloseable {
    /** Says where its rows will lie, before any is written or another load is begun. Optional, and does no I/O. */
    default void expect(BlockRange blocks) {}

    /** Does not keep the batch. Blocks while the destination is slower than the source. */
    void write(VectorSchemaRoot batch);

    /** Ends the rows. Nothing is visible to readers yet. */
    Losses finish();

    /**
     * In one transaction, and only if the writer's token and sequence number are the recorded ones: applies the
     * correction, adds the rows, stores the ledger, the digests and the files, and drops all digests below the ledger's
     * horizon except the highest of them. The ledger is stored {@link Ledger#afterRetiring}. Reports failure in the
     * outcome instead of throwing.
     */
    Outcome commit(Ledger ledger, List<BlockDigest> digests, FileChanges files);

    default Outcome commit(Ledger ledger, List<BlockDigest> digests) {
        return commit(ledger, digests, FileChanges.NONE);
    }

    /** Discards whatever was not committed. Does not throw. */
    @Override
    void close();
}
