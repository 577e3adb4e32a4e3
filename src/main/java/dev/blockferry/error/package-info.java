/** Coded errors, and the one thing that callers need to know of each: whether it can pass. */
@NullMarked
package dev.blockferry.error;

import org.jspecify.annotations.NullMarked;
