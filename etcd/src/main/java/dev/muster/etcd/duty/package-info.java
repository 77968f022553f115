/** What a node does for etcd by its own clock, whether or not its port is open. */
@NullMarked
package dev.muster.etcd.duty;

import org.jspecify.annotations.NullMarked;
