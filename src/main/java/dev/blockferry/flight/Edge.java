package dev.blockferry.flight;

/** A block and its hash, as the server reported them. */
record Edge(long number, String hash) {}
