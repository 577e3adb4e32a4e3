package dev.blockferry.destination;

/**
 * Values that the destination could not store as they were.
 *
 * @param nulCharacters NULs that became U+FFFD
 * @param truncatedTimestamps times that lost digits below a microsecond
 */
public record Losses(long nulCharacters, long truncatedTimestamps) {
    public static final Losses NONE = new Losses(0, 0);

    public Losses plus(Losses other) {
        return new Losses(nulCharacters + other.nulCharacters, truncatedTimestamps + other.truncatedTimestamps);
    }
}
