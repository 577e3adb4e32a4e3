package dev.blockferry.snowflake.fake;

/** An error as Snowflake reports it. */
final class Refusal extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final int code;
    final String sqlState;

    Refusal(int code, String sqlState, String message) {
        super(message);
        this.code = code;
        this.sqlState = sqlState;
    }

    static Refusal syntax(String what) {
        return new Refusal(1003, "42000", "SQL compilation error: the double does not know " + what);
    }

    static Refusal missing(Object name) {
        return new Refusal(2003, "42S02", "SQL compilation error: '" + name + "' does not exist or not authorized.");
    }

    static Refusal exists(Object name) {
        return new Refusal(2002, "42710", "SQL compilation error: Object '" + name + "' already exists.");
    }
}
