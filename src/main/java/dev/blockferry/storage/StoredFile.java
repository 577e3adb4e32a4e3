package dev.blockferry.storage;

/**
 * @param name the path below the folder that listed it, with {@code /} between parts
 * @param version changes when the file is written again, and may change when it is copied
 */
public record StoredFile(String name, long size, String version) {}
