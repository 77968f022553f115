/** The Raft engine: SOFAJRaft on our storage. No JRaft type leaves this package. */
@NullMarked
package dev.muster.consensus.raft;

import org.jspecify.annotations.NullMarked;
