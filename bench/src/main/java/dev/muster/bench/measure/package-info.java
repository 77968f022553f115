/** Rows, loads and statistics, whatever the protocol. */
@NullMarked
package dev.muster.bench.measure;

import org.jspecify.annotations.NullMarked;
