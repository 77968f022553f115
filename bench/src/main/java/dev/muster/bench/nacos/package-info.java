/** The rows that compare Muster with Nacos. */
@NullMarked
package dev.muster.bench.nacos;

import org.jspecify.annotations.NullMarked;
