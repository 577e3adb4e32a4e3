package dev.blockferry.engine;

import dev.blockferry.destination.Load;
import dev.blockferry.destination.Losses;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.DecodeErrors;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/** Streams a range of source rows into a load, digesting them on the way. Runs once. */
public final class Transfer {
    private final SourceReader source;
    private final BlockRange blocks;
    private final Digester digester;
    private final Optional<Replay> replay;
    private volatile boolean cancelled;
    private long rows;
    private long bytes;
    private long decodeErrors;

    public Transfer(SourceReader source, BlockRange blocks, long digestKey, long horizon, Optional<Replay> replay) {
        this.source = source;
        this.blocks = blocks;
        this.digester = new Digester(digestKey, blocks, horizon, source.layout().policy());
        this.replay = replay;
    }

    /** Waits for memory, writes the rows and finishes the load. */
    public Loaded into(Load load) {
        load.expect(blocks);
        source.forEachBatch(blocks, batch -> pass(batch, load));
        return finish(load);
    }

    Loaded intoWithMemoryReserved(Load load) {
        source.stream(blocks, batch -> pass(batch, load));
        return finish(load);
    }

    void cancel() {
        cancelled = true;
    }

    private void pass(VectorSchemaRoot batch, Load load) {
        if (cancelled) {
            throw new CancellationException();
        }
        digester.add(batch);
        if (replay.isPresent()) {
            replay.get().passNewRows(batch, source.allocator(), subset -> write(subset, load));
        } else {
            write(batch, load);
        }
    }

    private void write(VectorSchemaRoot batch, Load load) {
        load.write(batch);
        rows += batch.getRowCount();
        decodeErrors += DecodeErrors.countIn(batch);
        for (FieldVector column : batch.getFieldVectors()) {
            bytes += column.getBufferSize();
        }
    }

    private Loaded finish(Load load) {
        Losses losses = load.finish().plus(new Losses(0, 0, decodeErrors));
        return new Loaded(rows, bytes, losses, digester.digests(), digester.mostCopies());
    }
}
