package dev.blockferry.engine;

import dev.blockferry.destination.DestinationError;
import dev.blockferry.destination.Ledger;
import dev.blockferry.destination.ReorgPolicy;
import dev.blockferry.destination.StoredBlocks;
import dev.blockferry.error.BlockferryException;
import dev.blockferry.error.Fault;
import dev.blockferry.rows.BlockRange;
import dev.blockferry.rows.BlockTime;
import dev.blockferry.source.Chain;
import dev.blockferry.source.Verdict;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Removes the rows that have left a table's window. It does so in passes, of bounded commits that take turns with the
 * export's own. Every commit stays in the log of changes for good, so passes are rare.
 */
final class Expiry {
    private static final Duration USUAL_INTERVAL = Duration.ofHours(1);
    private static final Duration LEAST_INTERVAL = Duration.ofSeconds(30);
    /** A pass comes early once the table holds more than its window by one part in this many. */
    private static final int SLACK_PARTS = 10;

    private static final int MOST_PARTITIONS = 32;
    /** Turns the size of a microbatch into the rows of a commit. */
    private static final int ROW_BYTES = 512;

    private final ExportContext context;
    private final Retention retention;
    private final InstantSource clock;

    private Instant lastLook = Instant.MIN;
    private Instant lastPass = Instant.MIN;
    /** Where the pass ends. A failed one keeps it, so that a table whose foreign key held it up can get there first. */
    private long goal = Long.MAX_VALUE;

    private boolean underWay;
    private @Nullable Ledger seen;
    private Optional<AgeSurvey> survey = Optional.empty();
    /** Spares each commit a walk over what the earlier ones deleted. */
    private long emptyBelow;

    private volatile Optional<Fault> obstacle = Optional.empty();

    Expiry(ExportContext context, InstantSource clock) {
        this.context = context;
        this.clock = clock;
        retention = context.spec().retention();
    }

    /** Why the last pass removed nothing, while the export goes on. Any thread may ask. */
    Optional<Fault> obstacle() {
        return obstacle;
    }

    /** Another writer may have changed any row before the next claim. */
    void forgetTable() {
        seen = null;
        emptyBelow = 0;
    }

    /** Whether a pass waits until no microbatch is loading, which several streams never allow unasked. It makes no query. */
    boolean wantsTurn(ClaimedTable table, long target) {
        return table.recorded()
                .flatMap(ledger -> excess(ledger, target))
                .filter(excess -> underWay || isDueWhateverTheAge(excess, clock.instant()))
                .isPresent();
    }

    /** What would go if only blocks counted. */
    private Optional<BlockRange> excess(Ledger ledger, long target) {
        return BlockRange.of(
                ledger.origin().floor(),
                retention.highestFloor(Math.min(ledger.position().block(), target)) - 1);
    }

    /**
     * Makes at most one commit, and returns whether more are to follow at once.
     *
     * @param target the last block that the export may reach now
     * @param ending whether this is the job's last chance
     */
    boolean step(ClaimedTable table, Chain chain, long target, boolean ending) {
        if (!retention.isLimited() || table.loading() > 0 || table.recorded().isEmpty()) {
            return false;
        }
        Ledger ledger = table.recorded().get();
        boolean awake = !context.traits().billedWhileAwake() || !ledger.equals(seen);
        see(table, ledger);
        // A reorg that is yet to be followed may take the position back, and the window with it.
        if (!ending && !(chain.check(ledger.position()) instanceof Verdict.Intact)) {
            return false;
        }
        BlockRange excess = excess(ledger, target).orElse(null);
        Instant now = clock.instant();
        if (excess == null) {
            obstacle = Optional.empty();
            underWay = false;
            goal = Long.MAX_VALUE;
            return false;
        }
        if (!underWay && !ending && !(awake && isDue(excess, now))) {
            return false;
        }
        long floor = excess.first();
        long limit = excess.last() + 1;
        goal = ending || goal <= floor ? limit : Math.min(goal, limit);
        // So after a failure the export has its turn.
        underWay = false;
        try {
            underWay = advance(table, floor, now);
            obstacle = survey.flatMap(AgeSurvey::obstacle);
        } catch (BlockferryException e) {
            // An outage shows by itself, and may be over long before the next pass.
            obstacle = Optional.of(new Fault(e.code(), "Old rows are not removed yet. " + e.getMessage()))
                    .filter(fault -> fault.code() == DestinationError.DESTINATION_BLOCKED);
            throw e;
        } finally {
            lastLook = clock.instant();
        }
        seen = table.recorded().orElseThrow();
        if (!underWay) {
            lastPass = now;
            goal = Long.MAX_VALUE;
        }
        return underWay;
    }

    private void see(ClaimedTable table, Ledger ledger) {
        Ledger before = seen;
        if (before == null) {
            survey = retention
                    .age()
                    .flatMap(_ -> BlockTime.in(table.layout().schema()))
                    .map(time -> new AgeSurvey(time, retention));
        } else if (before.totals().reorgs() != ledger.totals().reorgs()) {
            survey.ifPresent(ages -> ages.forgetFrom(before.horizon()));
        }
        seen = ledger;
    }

    private boolean isDue(BlockRange excess, Instant now) {
        if (isDueWhateverTheAge(excess, now)) {
            return true;
        }
        if (survey.isEmpty() || isResting(now) || !exceedsSlack(excess)) {
            return false;
        }
        lastLook = now;
        Duration slack = retention.age().orElseThrow().dividedBy(SLACK_PARTS);
        return survey.get().isOverdue(stored(), excess, now, slack);
    }

    private boolean isDueWhateverTheAge(BlockRange excess, Instant now) {
        return !isResting(now)
                && (goal != Long.MAX_VALUE
                        || !now.isBefore(lastPass.plus(USUAL_INTERVAL))
                        || (retention.age().isEmpty() && exceedsSlack(excess)));
    }

    private boolean isResting(Instant now) {
        return now.isBefore(lastLook.plus(LEAST_INTERVAL));
    }

    private boolean exceedsSlack(BlockRange excess) {
        return excess.size() > retention.blocks().orElse(0) / SLACK_PARTS;
    }

    private boolean advance(ClaimedTable table, long floor, Instant now) {
        StoredBlocks stored = stored();
        boolean unread = survey.isPresent()
                && survey.get().advance(stored, now, goal, blocks -> lastAtOnce(stored, blocks, floor));
        long expired = Math.min(goal, survey.map(AgeSurvey::expiredBelow).orElse(goal));
        long wanted =
                context.target().partitionAt(expired).map(BlockRange::first).orElse(expired);
        if (wanted <= floor) {
            return unread;
        }
        BlockRange blocks = firstPart(stored, new BlockRange(emptyBelow, wanted - 1));
        table.expire(blocks);
        emptyBelow = blocks.last() + 1;
        return unread || emptyBelow < wanted;
    }

    /** As much as one commit may remove. */
    private BlockRange firstPart(StoredBlocks stored, BlockRange expired) {
        long next = expired.first();
        for (int count = 0; count < MOST_PARTITIONS && next <= expired.last(); count++) {
            List<Long> first = stored.list(new BlockRange(next, expired.last()), 1);
            if (first.isEmpty()) {
                return expired;
            }
            Optional<BlockRange> partition = context.target().partitionAt(first.getFirst());
            if (partition.isEmpty()) {
                long last = count > 0 ? next - 1 : lastAtOnce(stored, expired, first.getFirst());
                return new BlockRange(expired.first(), last);
            }
            next = Math.min(partition.get().last(), expired.last()) + 1;
        }
        return new BlockRange(expired.first(), next - 1);
    }

    /** With the rows that soft-delete has flagged, which expire like any other. */
    private StoredBlocks stored() {
        return context.target().blocks(ReorgPolicy.REPLACE);
    }

    /**
     * Bounds the rows, and the partitions, of one statement.
     *
     * @param rowsBegin partitions are counted from here
     */
    private long lastAtOnce(StoredBlocks stored, BlockRange blocks, long rowsBegin) {
        long last = context.target()
                .lockablePart(new BlockRange(Math.clamp(rowsBegin, blocks.first(), blocks.last()), blocks.last()))
                .last();
        return stored.blockOfRow(
                        new BlockRange(blocks.first(), last), context.traits().microbatchBytes() / ROW_BYTES)
                .orElse(last);
    }
}
