package dev.blockferry.destination;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.source.Checkpoint;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/**
 * Everything that an export needs to continue, committed with each microbatch. A destination stores it as JSON and
 * interprets only the position and the horizon.
 *
 * @param checkpoints oldest first, never empty, all on one chain; the last is the position
 * @param horizon every block with rows from here to the position has a digest, and so has the last one below
 * @param highestWritten the highest position that was ever recorded with rows
 * @param marks none from a source without hashes, or after a commit of a release that did not keep them
 */
public record Ledger(
        Origin origin,
        List<Checkpoint> checkpoints,
        long horizon,
        long highestWritten,
        Totals totals,
        AuditNotes notes,
        List<ForkMark> marks) {
    /** Stored beside the ledger. A destination refuses state of a later format. */
    public static final int FORMAT_VERSION = 1;

    private static final JsonMapper JSON = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    public Ledger {
        checkpoints = List.copyOf(checkpoints);
        Objects.requireNonNull(origin);
        Objects.requireNonNull(totals);
        if (checkpoints.isEmpty()) {
            throw new IllegalArgumentException("no position");
        }
        notes = Objects.requireNonNullElse(notes, AuditNotes.unknownThrough(highestWritten));
        // So a rewind or a doubt takes back what the marks said of the blocks above it.
        long sound = lastSoundBlock(checkpoints.getLast(), notes);
        marks = Objects.requireNonNullElse(marks, List.<ForkMark>of()).stream()
                .map(mark -> mark.atMost(sound))
                .toList();
    }

    public Ledger(
            Origin origin,
            List<Checkpoint> checkpoints,
            long horizon,
            long highestWritten,
            Totals totals,
            AuditNotes notes) {
        this(origin, checkpoints, horizon, highestWritten, totals, notes, List.of());
    }

    public static Ledger fromJson(String json) {
        try {
            return Optional.ofNullable(JSON.readValue(json, Ledger.class)).orElseThrow(() -> damaged(null));
        } catch (JacksonException e) {
            throw damaged(e);
        }
    }

    /** The names of the exported columns, unless the ledger is damaged, which must not stop a reset. */
    public static Optional<List<String>> columnsIn(String json) {
        try {
            return Optional.of(
                    fromJson(json).origin.columns.stream().map(Column::name).toList());
        } catch (BlockferryException _) {
            return Optional.empty();
        }
    }

    private static BlockferryException damaged(@Nullable Throwable cause) {
        return new BlockferryException(
                DestinationError.DESTINATION_STATE_MISMATCH,
                "The table's ledger, which records its position, is damaged. Restore the state from a backup, or reset the table. To keep the rows instead, delete the table's rows from amp_export_state and adopt it (adopt_through_block).",
                cause);
    }

    public String toJson() {
        return JSON.writeValueAsString(this);
    }

    public Checkpoint position() {
        return checkpoints.getLast();
    }

    /** No row may lie above this block. Under {@code append}, rows of replaced blocks stay above the position. */
    public long lastBlockAllowed() {
        return origin.policy() == ReorgPolicy.APPEND
                ? Math.max(position().block(), highestWritten)
                : position().block();
    }

    /** The position, or the block before those that a repair has put in doubt. */
    public long lastSoundBlock() {
        return lastSoundBlock(position(), notes);
    }

    private static long lastSoundBlock(Checkpoint position, AuditNotes notes) {
        Long doubt = notes.uncheckedFrom();
        return doubt == null ? position.block() : Math.min(position.block(), doubt - 1);
    }

    public Ledger withMarks(List<ForkMark> changed) {
        return new Ledger(origin, checkpoints, horizon, highestWritten, totals, notes, changed);
    }

    public Ledger withNotes(AuditNotes changed) {
        return new Ledger(origin, checkpoints, horizon, highestWritten, totals, changed, marks);
    }

    public Ledger withOrigin(Origin changed) {
        return new Ledger(changed, checkpoints, horizon, highestWritten, totals, notes, marks);
    }

    /** Gives up the blocks below a floor. It never lowers the floor. */
    public Ledger withFloor(long floor) {
        return withOrigin(origin.withHistory(
                Math.max(floor, origin.floor), Math.max(floor, origin.coveredFrom), origin.startBlock));
    }

    public Ledger withCheckpoints(List<Checkpoint> changed) {
        return new Ledger(origin, changed, horizon, highestWritten, totals, notes, marks);
    }

    /** After rows were written up to a block. */
    public Ledger withWritten(long block) {
        return new Ledger(origin, checkpoints, horizon, Math.max(highestWritten, block), totals, notes, marks);
    }

    public Ledger withTotals(Totals changed) {
        return new Ledger(origin, checkpoints, horizon, highestWritten, changed, notes, marks);
    }

    /** As a commit stores it. Only the commit learns how many rows its correction retires. */
    public Ledger afterRetiring(Correction correction, long rows) {
        return correction instanceof Correction.Reorg
                ? withTotals(new Totals(totals.rows, totals.reorgs, totals.retiredRows + rows, totals.losses))
                : this;
    }

    /**
     * What is exported, and from where.
     *
     * @param columns a name and type for each, so that a change is noticed
     * @param floor nothing below it is wanted: the first {@code start_block} or 0, until retention or a user raises it
     * @param coveredFrom from here to the position the table equals the source; at or above the floor
     * @param startBlock where the export began, past any blocks without rows
     * @param digestKey keys the row hashes, so that nobody can craft a block that collides with the one it replaces
     * @param givenUpFrom set if the table began at a raised floor: where it would have begun otherwise
     */
    public record Origin(
            String manifestHash,
            List<Column> columns,
            ReorgPolicy policy,
            long floor,
            long coveredFrom,
            long startBlock,
            long digestKey,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Long givenUpFrom) {
        public Origin {
            columns = List.copyOf(columns);
        }

        public Origin(
                String manifestHash,
                List<Column> columns,
                ReorgPolicy policy,
                long floor,
                long coveredFrom,
                long startBlock,
                long digestKey) {
            this(manifestHash, columns, policy, floor, coveredFrom, startBlock, digestKey, null);
        }

        public Optional<String> typeOf(String column) {
            return columns.stream()
                    .filter(recorded -> recorded.name().equals(column))
                    .map(Column::type)
                    .findFirst();
        }

        /** Where the table would begin if nothing had been given up. */
        public long firstAskedBlock() {
            return Math.min(startBlock, Objects.requireNonNullElse(givenUpFrom, startBlock));
        }

        /** Whether blocks that were asked for have been given up. */
        public boolean hasRaisedFloor() {
            return floor > firstAskedBlock();
        }

        public Origin withPolicy(ReorgPolicy changed) {
            return new Origin(manifestHash, columns, changed, floor, coveredFrom, startBlock, digestKey, givenUpFrom);
        }

        public Origin withVersion(String hash, List<Column> changed) {
            return new Origin(hash, changed, policy, floor, coveredFrom, startBlock, digestKey, givenUpFrom);
        }

        public Origin withHistory(long newFloor, long newCoveredFrom, long newStartBlock) {
            return new Origin(
                    manifestHash, columns, policy, newFloor, newCoveredFrom, newStartBlock, digestKey, givenUpFrom);
        }
    }

    public record Column(String name, String type) {}

    /**
     * Since the table was fresh.
     *
     * @param retiredRows by reorgs; a release that did not count them stores none, so they then count from 0
     */
    public record Totals(
            long rows,
            long reorgs,
            @JsonSetter(nulls = Nulls.AS_EMPTY) long retiredRows,
            Losses losses) {
        public static final Totals ZERO = new Totals(0, 0, 0, Losses.NONE);
    }
}
