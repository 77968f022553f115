package dev.muster.config;

/**
 * The limits of a namespace or group. Zero means no limit.
 *
 * @param quota the number of configs
 * @param maxSize the bytes of one config's content
 * @param maxAggrCount this and {@code maxAggrSize} limit nothing, and are kept for a Nacos that reads them
 */
public record Capacity(Scope scope, int quota, int maxSize, int maxAggrCount, int maxAggrSize) implements Item {
    public enum Kind {
        NAMESPACE,
        GROUP
    }

    /** As in Nacos, a group is one of the default namespace, and the group with the empty name is the whole store. */
    public record Scope(Kind kind, String name) implements Comparable<Scope> {
        public static final Scope EVERYTHING = new Scope(Kind.GROUP, "");

        String describe() {
            return kind == Kind.NAMESPACE
                    ? "namespace '" + name + "'"
                    : name.isEmpty() ? "the cluster" : "group '" + name + "'";
        }

        @Override
        public int compareTo(Scope other) {
            return kind != other.kind ? kind.compareTo(other.kind) : name.compareTo(other.name);
        }
    }
}
