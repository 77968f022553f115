package dev.muster.consensus.core;

/**
 * One attempt to log a batch certainly did not.
 *
 * @param passing whether another attempt may work in a moment, as during an election
 */
public record Rejection(String reason, boolean passing) {}
