/** A client of the Nacos HTTP API, for commands. */
@NullMarked
package dev.muster.server.remote;

import org.jspecify.annotations.NullMarked;
