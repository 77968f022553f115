/** The config store that lives on the replicated log. */
@NullMarked
package dev.muster.config.embedded;

import org.jspecify.annotations.NullMarked;
