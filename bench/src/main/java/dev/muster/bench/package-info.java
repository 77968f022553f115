/** The benchmark's command line, its runner and its report. */
@NullMarked
package dev.muster.bench;

import org.jspecify.annotations.NullMarked;
