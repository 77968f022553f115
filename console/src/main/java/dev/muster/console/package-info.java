/** The web console's port. */
@NullMarked
package dev.muster.console;

import org.jspecify.annotations.NullMarked;
