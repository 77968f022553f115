/** What the nodes that use a database know of each other. */
@NullMarked
package dev.muster.sql.peers;

import org.jspecify.annotations.NullMarked;
