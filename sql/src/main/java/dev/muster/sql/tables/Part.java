package dev.muster.sql.tables;

/** What can be read of a key by itself. Most writes touch only the formal version, and so cost one query. */
public enum Part {
    FORMAL,
    VARIANTS
}
