package dev.blockferry.destination;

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
     * What the last commit recorded, or empty for a fresh table. Writes nothing and takes no lock, so it does not
     * settle a commit whose outcome is unknown. Refuses a table with another owner's mark.
     */
    Optional<Ledger> ledger();

    /** Makes the checks of {@link #claim} and returns the DDL that it would run. Writes nothing. */
    List<String> rehearse(Layout layout);

    /**
     * Creates whatever is missing and writes a fresh token, which fences every earlier writer. A predecessor's open
     * transaction has ended, one way or the other, before the state is read.
     */
    Writer claim(Layout layout);

    /** Replaces the token, if there is one, so that no existing claim can commit. */
    void revoke();

    /** The stored digests of blocks from {@code fromBlock} on, ascending. */
    List<BlockDigest> digests(long fromBlock);

    /** The log of reorgs, oldest first, without its first {@code skip} entries. */
    List<LoggedReorg> reorgs(long skip);

    StoredRows rows(Layout layout);

    /**
     * Empties the table and forgets its ledger, digests and reorgs in one step, fencing every writer. Views, grants
     * and indexes stay. Works on a table and state that disagree, but not on another owner's table.
     *
     * @param permit throws if the caller has lost the right to do this. It is run while claims are locked out, so a
     *     caller that froze earlier cannot empty what a later job has written.
     */
    void reset(Runnable permit);

    /**
     * Like {@link #claim}, for a table that something else filled: it may have rows without a position, and the
     * writer's first commit gives it one. Until then an ordinary claim still refuses it. Refuses a table that is
     * missing or already has a position.
     */
    Writer adopt(Layout layout);

    /** Adds the layout's columns that the table lacks, as nullable. Can be repeated. */
    void addColumns(Layout layout);

    /**
     * Puts {@code rebuilt}, a table of the same owner, in this one's place with its state, so that readers see the old
     * rows or the new, never neither. Fences the writers of both. Views and grants follow, or nothing changes and
     * {@code SWITCH_REFUSED} names what cannot. Calling it again after a crash or a success finishes or does nothing.
     *
     * @param permit as for {@link #reset}
     */
    void replaceWith(Target rebuilt, Layout layout, Runnable permit);
}
