package dev.blockferry.error;

/** An error as a value, for status and reports. */
public record Fault(ErrorCode code, String message) {
    public BlockferryException exception() {
        return new BlockferryException(code, message);
    }
}
