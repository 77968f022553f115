/** Starts, pauses and observes the server processes under test. */
@NullMarked
package dev.muster.bench.servers;

import org.jspecify.annotations.NullMarked;
