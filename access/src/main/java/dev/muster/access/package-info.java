/** Who is calling, what they may do, and what they did. */
@NullMarked
package dev.muster.access;

import org.jspecify.annotations.NullMarked;
