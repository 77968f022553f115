/** The rows that compare Muster with ZooKeeper. */
@NullMarked
package dev.muster.bench.zookeeper;

import org.jspecify.annotations.NullMarked;
