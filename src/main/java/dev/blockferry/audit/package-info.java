/** What changes or checks a table besides its export: verify, repair, reset, adoption and new dataset versions. */
@NullMarked
package dev.blockferry.audit;

import org.jspecify.annotations.NullMarked;
