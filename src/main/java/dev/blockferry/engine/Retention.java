package dev.blockferry.engine;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;

/** How much history a table keeps. */
public record Retention(OptionalLong blocks, Optional<Duration> age) {
    public static final Retention FOREVER = new Retention(OptionalLong.empty(), Optional.empty());
}
