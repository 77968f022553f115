/** ZooKeeper's TCP protocol. All that belongs to a connection, its watches too, belongs to its event loop. */
@NullMarked
package dev.muster.zookeeper.port;

import org.jspecify.annotations.NullMarked;
