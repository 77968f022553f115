package dev.muster.naming;

/**
 * What an operator has stored for a service.
 *
 * @param protectThreshold when the healthy share of the instances is this or less, all are reported healthy, so that
 *     the few that are left are not overrun
 */
public record ServiceSettings(float protectThreshold, Metadata metadata) {}
