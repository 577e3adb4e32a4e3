/** The PostgreSQL destination: binary COPY and the position in one fenced transaction. */
@NullMarked
package dev.blockferry.postgres;

import org.jspecify.annotations.NullMarked;
