/**
 * Distro: ephemeral instances, copied to every node without a quorum, a disk or agreeing clocks.
 *
 * <p>{@code DistroNode} is the protocol, and owns no thread, socket or clock; {@link dev.muster.naming.distro.Distro}
 * runs it on the peer transport. The instances of a client connection have one writer, the node that holds the
 * connection ({@code Registrations}). Heartbeat instances may be written anywhere, and are merged ({@code Leases}).
 * Changes are sent as they happen; digests find what was missed, and repairs fetch it shard by shard.
 */
@NullMarked
package dev.muster.naming.distro;

import org.jspecify.annotations.NullMarked;
