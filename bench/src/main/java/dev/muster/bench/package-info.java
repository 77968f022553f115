/** The benchmark's command line, its runner and its list of suites. */
@NullMarked
package dev.muster.bench;

import org.jspecify.annotations.NullMarked;
