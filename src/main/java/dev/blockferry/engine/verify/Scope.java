package dev.blockferry.engine.verify;

import java.util.OptionalLong;

/**
 * The blocks that a verify or repair is asked for.
 *
 * @param startBlock the table's floor if absent; a repair from below the floor lowers it
 * @param endBlock the table's position if absent, with any rows past it
 * @param adoptThroughBlock the job's, so that a table whose adoption was refused can be verified and repaired
 */
public record Scope(OptionalLong startBlock, OptionalLong endBlock, OptionalLong adoptThroughBlock) {
    public static final Scope WHOLE = new Scope(OptionalLong.empty(), OptionalLong.empty(), OptionalLong.empty());

    Scope from(long block) {
        return new Scope(OptionalLong.of(block), endBlock, adoptThroughBlock);
    }
}
