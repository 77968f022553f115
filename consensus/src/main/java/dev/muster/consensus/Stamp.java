package dev.muster.consensus;

/**
 * Where and when a command entered the log; the same on every replica.
 *
 * @param index counts commands from 1, with no gaps
 * @param timeMs wall-clock time, never earlier than that of the command before
 */
public record Stamp(long index, long timeMs) {}
