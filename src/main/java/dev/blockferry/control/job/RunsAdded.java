package dev.blockferry.control.job;

/** An event within this process, which spares its own worker the wait for the next poll. */
public record RunsAdded() {}
