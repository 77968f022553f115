package dev.muster.config;

/** What a batch does about configs that exist already. */
public enum ClashPolicy {
    /** One clash, and nothing at all is written. */
    ABORT,
    SKIP,
    OVERWRITE
}
