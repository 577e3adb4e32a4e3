package dev.blockferry.error;

import org.jspecify.annotations.Nullable;

/** The message is shown to users: it names the cause and the next step, and holds no secret. */
public final class BlockferryException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final transient ErrorCode code;

    public BlockferryException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public BlockferryException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }

    public Fault fault() {
        return new Fault(code, String.valueOf(getMessage()));
    }
}
