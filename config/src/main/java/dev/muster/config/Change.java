package dev.muster.config;

/**
 * An entry in a config's history.
 *
 * @param id rises with each change in the store
 * @param config the version that was created, or the one that was replaced or deleted
 */
public record Change(long id, Kind kind, Config config, Author author, long timeMs) {
    public enum Kind {
        CREATE,
        UPDATE,
        DELETE
    }
}
