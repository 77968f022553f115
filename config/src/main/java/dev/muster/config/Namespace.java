package dev.muster.config;

/** Gives a namespace a name for people. Configs and services may use a namespace that was never created. */
public record Namespace(String id, String name, String description) implements Item {
    /** The default namespace, which always exists and is not stored. No key has an empty namespace. */
    public static final String PUBLIC = "public";
}
