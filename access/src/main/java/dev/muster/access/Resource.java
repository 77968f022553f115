package dev.muster.access;

/** A thing that permissions are about. The default namespace is called {@code public}. */
public record Resource(Kind kind, String namespace, String group, String name) {
    public enum Kind {
        CONFIG("config/"),
        SERVICE("naming/"),
        LOCK("lock/");

        private final String prefix;

        Kind(String prefix) {
            this.prefix = prefix;
        }
    }

    /** The last of the three parts that a permission has. */
    public String kindAndName() {
        return kind.prefix + name;
    }

    /** As a permission for exactly this is written. */
    @Override
    public String toString() {
        return namespace + ":" + group + ":" + kindAndName();
    }
}
