package dev.muster.access;

/** What a caller wants to do with a {@link Resource}. */
public enum Action {
    READ,
    WRITE
}
