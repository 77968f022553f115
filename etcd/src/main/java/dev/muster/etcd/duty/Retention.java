package dev.muster.etcd.duty;

import java.time.Duration;

/**
 * How much history to keep, beyond what the quota says. Zero sets no limit.
 *
 * @param period as in etcd's periodic mode
 * @param revisions as in its revision mode
 */
public record Retention(Duration period, long revisions) {}
