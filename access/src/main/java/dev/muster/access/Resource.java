package dev.muster.access;

/** A thing that permissions are about. The default namespace is called {@code public}. */
public record Resource(Kind kind, String namespace, String group, String name) {
    public enum Kind {
        CONFIG,
        SERVICE,
        LOCK
    }
}
