/** The results file, and the tables and the chart that are made from it. */
@NullMarked
package dev.muster.bench.report;

import org.jspecify.annotations.NullMarked;
