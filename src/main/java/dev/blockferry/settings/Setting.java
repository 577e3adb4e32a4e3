package dev.blockferry.settings;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Describes a component of a connector's settings record. Its name in snake case is the field in requests and in the
 * control database, so it is permanent.
 *
 * <p>A component is a {@code String}, {@link Secret}, {@code Integer}, {@code Double}, {@code boolean}, a list of strings
 * or secrets, or a map of strings. The first four are required unless {@code @Nullable}; the others are false or empty
 * when absent. Kinds that share a field give it the same JSON type, and only the first needs to describe it.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.RECORD_COMPONENT)
public @interface Setting {
    /** For the dashboard's forms, and for the API document, which puts the kind, "required" and "secret" in front. */
    String value() default "";

    String example() default "";

    Format format() default Format.DEFAULT;

    enum Format {
        /** A string is taken literally, and a secret is masked. */
        DEFAULT,
        /** A string that may hold references. The connector gets it resolved. */
        RESOLVED,
        /** A secret that replies show, and that therefore must hold no private key. */
        CERTIFICATES,
        /** A secret of which replies mask only the password. */
        DATABASE_URL
    }
}
