/** ZooKeeper for unchanged clients. */
@NullMarked
package dev.muster.zookeeper;

import org.jspecify.annotations.NullMarked;
