package dev.muster.access;

/**
 * Whoever sent a request. It answers from the accounts as they are now, so one that is kept loses its rights when its
 * user does. Any thread; never blocks.
 */
public interface Caller {
    /** Empty for a caller who has not logged in. */
    String name();

    boolean may(Action action, Resource resource);

    /** Whether the caller has any right in the namespace. */
    boolean sees(String namespace);

    default boolean isAdministrator() {
        return false;
    }
}
