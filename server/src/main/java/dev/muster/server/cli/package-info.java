/** The subcommands of {@code muster}. A command that fails throws an exception whose message is one line for the operator. */
@NullMarked
package dev.muster.server.cli;

import org.jspecify.annotations.NullMarked;
