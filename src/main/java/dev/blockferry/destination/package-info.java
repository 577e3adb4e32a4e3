/** What the engine asks of a destination, and the state that a destination keeps for it. */
@NullMarked
package dev.blockferry.destination;

import org.jspecify.annotations.NullMarked;
