/** Builds one node from its settings. */
@NullMarked
package dev.muster.server.node;

import org.jspecify.annotations.NullMarked;
