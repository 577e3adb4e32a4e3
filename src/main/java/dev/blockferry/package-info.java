/** The program's entry point. Each capability has a package below. */
@NullMarked
package dev.blockferry;

import org.jspecify.annotations.NullMarked;
