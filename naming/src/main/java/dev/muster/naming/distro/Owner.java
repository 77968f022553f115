package dev.muster.naming.distro;

import org.jspecify.annotations.Nullable;

/**
 * The node that answers for an instance: it holds the client's connection, orders the writes, or probes.
 *
 * @param peer that node's address; null for this node
 * @param connection the owner's number for the client's connection, or 0
 * @param held no connection is known to stand behind the instance, which is only kept for its client to return
 */
public record Owner(@Nullable String peer, long connection, boolean held) {}
