package dev.muster.naming.distro;

import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.ServiceName;
import org.jspecify.annotations.Nullable;

/**
 * A client's request about a heartbeat instance.
 *
 * @param instance null to deregister
 * @param askedMs when the client asked, on this node's monotonic clock
 */
record LeaseWrite(
        ServiceName service, Endpoint endpoint, @Nullable Instance instance, long askedMs) {}
