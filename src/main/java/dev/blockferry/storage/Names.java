package dev.blockferry.storage;

import dev.blockferry.error.BlockferryException;
import dev.blockferry.source.SourceError;

/** Rules for the names of folders, the same in every store. */
final class Names {
    private Names() {}

    /** Writers keep unfinished work in such folders. A partition such as {@code _day=3} is data. */
    static boolean isHiddenFolder(String name) {
        return name.startsWith(".") || (name.startsWith("_") && !name.contains("="));
    }

    static String requireDownward(String path) {
        for (String part : path.split("/", -1)) {
            if (part.isEmpty() || part.equals(".") || part.equals("..") || part.contains("\0")) {
                throw new BlockferryException(
                        SourceError.SOURCE_NOT_ALLOWED,
                        "The path '" + path + "' has an empty, '.' or '..' part. Name the folder directly.");
            }
        }
        return path;
    }
}
