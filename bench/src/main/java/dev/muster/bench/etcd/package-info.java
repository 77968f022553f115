/** The rows that compare Muster with etcd. */
@NullMarked
package dev.muster.bench.etcd;

import org.jspecify.annotations.NullMarked;
