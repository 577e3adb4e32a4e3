/** The endpoints of providers and datasets. */
@NullMarked
package dev.blockferry.api.catalog;

import org.jspecify.annotations.NullMarked;
