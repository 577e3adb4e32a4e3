package dev.blockferry.job;

/** One worker's hold on one table run. It ends when the run changes hands, which raises the version. */
public record Lease(long runId, long jobId, String workerId, long version) {}
