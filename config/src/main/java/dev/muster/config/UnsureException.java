package dev.muster.config;

/** This node lacks a config or its latest version, and is behind. Saying "not found" would make clients delete their own copy. */
public final class UnsureException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnsureException() {
        super(
                "this node does not have the config or its latest version: it is out of touch with its cluster or database and may be behind; try another",
                null,
                false,
                false);
    }
}
