/** The gRPC protocol of Nacos 2.x and 3.x clients. Everything here runs on the event loop of its connection. */
@NullMarked
package dev.muster.nacos.grpc;

import org.jspecify.annotations.NullMarked;
