package dev.muster.bench.measure;

/**
 * How long one round takes.
 *
 * @param first whether these servers meet the row for the first time. Then they warm until flat, and later until the compiler rests
 */
public record Timing(boolean first, int warmCapSeconds, int measureSeconds) {}
