package dev.blockferry.engine.verify;

import org.jspecify.annotations.Nullable;

/**
 * What an operation knows of its table's floor, which may rise between its steps.
 *
 * @param block the floor at the last step
 * @param keptFrom the blocks below it have been given up, so they are left out even if they were asked for
 * @param suggested set if the table lacks only its oldest rows: the floor at which it would be equal
 */
public record FloorNotes(
        long block, long keptFrom, @Nullable Long suggested) {}
