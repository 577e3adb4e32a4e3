package dev.blockferry.audit;

/**
 * How the stored rows of one block compare with the source's.
 *
 * @param matched stored rows that pair off with a source row
 * @param keepsHistory whether {@code append} may have left rows of a replaced block here, which no surplus can be told
 *     from
 */
record BlockTally(long block, long sourceRows, long matched, long duplicate, long unexpected, boolean keepsHistory) {
    static BlockTally equal(long block, long rows) {
        return new BlockTally(block, rows, rows, 0, 0, false);
    }

    long storedRows() {
        return matched + duplicate + unexpected;
    }

    long replacedRows() {
        return keepsHistory ? duplicate + unexpected : 0;
    }

    boolean differs() {
        return matched < sourceRows || storedRows() - replacedRows() > matched;
    }

    Difference difference() {
        return new Difference(
                block, block, sourceRows - matched, keepsHistory ? 0 : duplicate, keepsHistory ? 0 : unexpected);
    }
}
