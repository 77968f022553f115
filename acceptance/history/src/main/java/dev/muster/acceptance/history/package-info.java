/** Records what the clients of any protocol see, and decides whether a correct cluster could have shown it. */
@NullMarked
package dev.muster.acceptance.history;

import org.jspecify.annotations.NullMarked;
