/** The files of a log: write-ahead log, snapshot and vote. They know no consensus protocol. */
@NullMarked
package dev.muster.consensus.store;

import org.jspecify.annotations.NullMarked;
