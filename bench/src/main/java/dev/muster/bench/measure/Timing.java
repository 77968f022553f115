package dev.muster.bench.measure;

/**
 * How long one round takes.
 *
 * @param first whether this is a side's first round of a row; only that one warms until flat, and the others until the compiler rests
 */
public record Timing(boolean first, int warmCapSeconds, int measureSeconds) {}
