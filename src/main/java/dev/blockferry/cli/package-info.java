/** The command line: a client of the HTTP API that starts no Spring context. */
@NullMarked
package dev.blockferry.cli;

import org.jspecify.annotations.NullMarked;
