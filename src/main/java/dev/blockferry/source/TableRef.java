package dev.blockferry.source;

import org.jspecify.annotations.Nullable;

/** @param revision one physical copy of the table, where the source keeps several */
public record TableRef(String name, @Nullable String revision) {}
