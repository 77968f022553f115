/** Runs the packaged server and client programs as real processes on loopback. Nothing here links to server code. */
@NullMarked
package dev.muster.acceptance.harness;

import org.jspecify.annotations.NullMarked;
