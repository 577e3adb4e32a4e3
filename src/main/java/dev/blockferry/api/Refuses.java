package dev.blockferry.api;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Lists an operation's own error codes for the API document, which adds those that every request can meet. */
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface Refuses {
    /** Names of {@code ErrorCode} constants. An unknown one fails the document. */
    String[] value();
}
