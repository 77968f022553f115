/** The command line, and the wiring of one node. */
@NullMarked
package dev.muster.server;

import org.jspecify.annotations.NullMarked;
