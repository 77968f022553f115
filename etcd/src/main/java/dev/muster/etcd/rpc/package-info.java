/** One call as the services see it, whether it came as gRPC or as JSON. */
@NullMarked
package dev.muster.etcd.rpc;

import org.jspecify.annotations.NullMarked;
