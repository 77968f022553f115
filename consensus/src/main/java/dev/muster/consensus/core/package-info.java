/** What every engine shares: batching, exactly-once application, snapshots and recovery from failure. */
@NullMarked
package dev.muster.consensus.core;

import org.jspecify.annotations.NullMarked;
