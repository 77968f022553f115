package dev.muster.naming.distro;

/**
 * How one node's ephemeral data stands.
 *
 * @param checksum equal on nodes that list the same live instances; it differs while a change is on its way
 * @param syncDelayMs for how long some peer's digests have shown a difference; zero when all agree
 * @param repairs how many repairs this node has asked for since it started
 */
public record DistroStatus(long checksum, long syncDelayMs, long repairs) {}
