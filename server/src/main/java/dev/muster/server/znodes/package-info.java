/** Copies the znodes of a running ZooKeeper into Muster. */
@NullMarked
package dev.muster.server.znodes;

import org.jspecify.annotations.NullMarked;
