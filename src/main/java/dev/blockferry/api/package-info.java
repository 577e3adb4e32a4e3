/** The HTTP API: what all endpoints share, and the probes and metrics that every role serves. */
@NullMarked
package dev.blockferry.api;

import org.jspecify.annotations.NullMarked;
