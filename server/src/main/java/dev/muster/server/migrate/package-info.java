/** Copies configs and accounts from one store to another, and compares the two. */
@NullMarked
package dev.muster.server.migrate;

import org.jspecify.annotations.NullMarked;
