/** The {@code demo} command: a synthetic chain, and an export of it through the real API. */
@NullMarked
package dev.blockferry.demo;

import org.jspecify.annotations.NullMarked;
