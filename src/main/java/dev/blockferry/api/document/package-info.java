/** The OpenAPI document, derived from the controllers and their wire types. */
@NullMarked
package dev.blockferry.api.document;

import org.jspecify.annotations.NullMarked;
