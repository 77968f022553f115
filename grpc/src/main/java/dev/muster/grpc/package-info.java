/** gRPC framing on Vert.x's HTTP/2 server. It knows no service and no message type. */
@NullMarked
package dev.muster.grpc;

import org.jspecify.annotations.NullMarked;
