/** Named locks with a lease. */
@NullMarked
package dev.muster.locks;

import org.jspecify.annotations.NullMarked;
