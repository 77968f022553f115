/** What the gRPC, HTTP and UDP protocols share: reading requests, writing JSON, and refusing. */
@NullMarked
package dev.muster.nacos.wire;

import org.jspecify.annotations.NullMarked;
