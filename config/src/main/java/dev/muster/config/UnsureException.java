package dev.muster.config;

/** This node lacks a config but may be behind. Saying "not found" would make clients delete their own copy. */
public final class UnsureException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public UnsureException() {
        super(
                "this node does not have the config, but is out of touch with its cluster and may be behind; try another",
                null,
                false,
                false);
    }
}
