/** The program's entry point and its logging. */
@NullMarked
package dev.muster.server;

import org.jspecify.annotations.NullMarked;
