/** The HTTP API of jobs, operations and workers. */
@NullMarked
package dev.blockferry.api.job;

import org.jspecify.annotations.NullMarked;
