/** ZooKeeper's opcodes and error codes, and Jute records on our buffers. */
@NullMarked
package dev.muster.zookeeper.wire;

import org.jspecify.annotations.NullMarked;
