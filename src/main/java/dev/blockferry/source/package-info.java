/** What the engine asks of a source. */
@NullMarked
package dev.blockferry.source;

import org.jspecify.annotations.NullMarked;
