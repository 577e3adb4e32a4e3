package dev.blockferry.engine.verify;

import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.TargetTable;
import dev.blockferry.engine.ExportSpec;
import dev.blockferry.engine.Ledgers;
import dev.blockferry.engine.Window;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The blocks that a table without a position is said to hold. Kept between steps, since finding the first is costly. */
public final class Adoptee {
    private final OptionalLong throughBlock;
    private @Nullable ExportSpec known;

    /** @param throughBlock empty for a table that is not to be adopted */
    public Adoptee(OptionalLong throughBlock) {
        this.throughBlock = throughBlock;
    }

    OptionalLong throughBlock() {
        return throughBlock;
    }

    /** The job's, but under retention without the oldest blocks, if they are outside the window and the table lacks them. */
    ExportSpec spec(Window window, TargetTable table) {
        ExportSpec spec = window.spec();
        if (!spec.retention().isLimited()) {
            return spec;
        }
        if (known != null) {
            return known;
        }
        // Its first row is then about to change.
        boolean expiring = table.showsExpiredRows();
        long first = Ledgers.firstBlock(spec, window.source().chain());
        OptionalLong floor =
                window.pastAbsentRows(first, table.blocks(ReorgPolicy.REPLACE).extent(), throughBlock.orElseThrow());
        ExportSpec narrowed = floor.isPresent() ? spec.givingUp(first, floor.getAsLong()) : spec;
        known = expiring ? null : narrowed;
        return narrowed;
    }
}
