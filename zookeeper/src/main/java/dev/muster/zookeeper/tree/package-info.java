/** The znodes and sessions: immutable state, which only commands from the log replace. */
@NullMarked
package dev.muster.zookeeper.tree;

import org.jspecify.annotations.NullMarked;
