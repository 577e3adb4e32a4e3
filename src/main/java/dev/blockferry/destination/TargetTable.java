package dev.blockferry.destination;

import dev.blockferry.rows.BlockRange;
import dev.blockferry.source.SourceFile;
import java.util.List;
import java.util.Optional;

/**
 * One table in a destination, with its state. Holds no connection between calls.
 *
 * <p>Methods that take a layout refuse, before they write anything: a name or type that the destination cannot hold, a
 * table with another owner's mark, columns that do not fit, state of another program, and a table and state that
 * disagree.
 */
public interface TargetTable {
    /**
     * What the last commit recorded, or empty for a fresh table. It may finish a switch that a crash interrupted.
     * Otherwise it writes nothing and takes no lock, so it does not settle a commit whose outcome is unknown. Refuses a table with another owner's mark.
     */
    Optional<Ledger> ledger();

    /**
     * Makes the checks of {@link #claim}, and of the grants that the work needs, and returns the DDL that it would run.
     * Writes nothing.
     */
    Ddl rehearse(Layout layout, Purpose purpose);

    /**
     * Creates whatever is missing and writes a fresh token, which fences every earlier writer. A predecessor's open
     * transaction has ended, one way or the other, before the state is read.
     */
    Writer claim(Layout layout, Purpose purpose);

    default Ddl rehearse(Layout layout) {
        return rehearse(layout, Purpose.EXPORT);
    }

    default Writer claim(Layout layout) {
        return claim(layout, Purpose.EXPORT);
    }

    /** Tells readers of the layout's export as a claim would, and fences nobody. For a table that has a position. */
    void enrol(Layout layout);

    /** Replaces the token, if there is one, so that no existing claim can commit. */
    void revoke();

    /** The stored digests of blocks from {@code fromBlock} on, ascending. */
    List<BlockDigest> digests(long fromBlock);

    /** The files that the rows were loaded from, in any order, if the layout records them. */
    List<SourceFile> files();

    /** The log of reorgs, oldest first, without its first {@code skip} entries. */
    List<LoggedReorg> reorgs(long skip);

    /**
     * The blocks of the partition that holds a block, or would. Empty unless the table's rows can be removed by whole
     * partitions.
     */
    default Optional<BlockRange> partitionAt(long block) {
        return Optional.empty();
    }

    /** Whether rows that have expired can still be seen. A claim for a repair removes them, unless a reader holds them. */
    default boolean showsExpiredRows() {
        return false;
    }

    /** False if only a rebuild could give the table this design. */
    default boolean canTake(TableDesign design) {
        return true;
    }

    /** What this table, or one that takes its place, gets: its partitioning stays, unless another is wanted. */
    default TableDesign keptDesign(TableDesign wanted) {
        return wanted;
    }

    /** For a table that has a position. The caller closes it. */
    default Upkeep upkeep(TableDesign design, Membership membership) {
        return Upkeep.NONE;
    }

    /** The first part of a range that one transaction may read or write, since it locks each partition that it touches. */
    default BlockRange lockablePart(BlockRange blocks) {
        return blocks;
    }

    StoredRows rows(Layout layout);

    /** @param policy under which the rows were written */
    StoredBlocks blocks(ReorgPolicy policy);

    /**
     * Empties the table and forgets its ledger, digests, files and reorgs in one step, fencing every writer, and drops its
     * rebuilds. Views, grants and indexes stay. Works on a table and state that disagree and on a ledger that cannot be
     * read, but refuses another owner's table, and one with rows that no export is known to have written.
     *
     * @param request recorded in that step, so that the same request does nothing if it comes again
     * @param permit throws if the caller has lost the right to do this. It is run while claims are locked out, so a
     *     caller that froze earlier cannot empty what a later job has written.
     */
    void reset(String request, Runnable permit);

    /**
     * For the table of a rebuild that must begin again: forgets its state and drops it, or only empties it if the user
     * has partitioned or protected it. Leaves a table that no export has claimed.
     *
     * @param permit as for {@link #reset}
     */
    void discard(Runnable permit);

    /**
     * Refuses with {@code SWITCH_REFUSED} whatever can be known to stop {@link #replaceWith} before {@code rebuilt} has
     * rows or even exists. Writes nothing.
     *
     * @return what the user should know of the switch
     */
    List<String> rehearseSwitch(Target rebuilt, Layout layout);

    /** Does the slow part of {@link #replaceWith}, such as building indexes, and refuses what would still stop it. */
    void prepareSwitch(Target rebuilt, Layout layout);

    /**
     * Puts {@code rebuilt}, a table of the same owner, in this one's place with its state, so that readers see the old
     * rows or the new, never neither. Fences the writers of both. Views and grants follow, or nothing changes and
     * {@code SWITCH_REFUSED} names what cannot. Calling it again after a crash or a success finishes or does nothing.
     *
     * @param permit as for {@link #reset}
     */
    void replaceWith(Target rebuilt, Layout layout, Runnable permit);
}
