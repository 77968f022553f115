/** The client port: gRPC, the JSON gateway and the probes. */
@NullMarked
package dev.muster.etcd.port;

import org.jspecify.annotations.NullMarked;
