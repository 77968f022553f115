/** One replicated log that carries every kind of consistent data, each as a state machine. */
@NullMarked
package dev.muster.consensus;

import org.jspecify.annotations.NullMarked;
