package dev.muster.nacos.wire;

/** Everything that requests act on. */
public record Backend(
        NamingBackend naming,
        ConfigBackend configs,
        AccessBackend access,
        CallBackend calls,
        Traffic traffic,
        Metrics metrics,
        Turns turns) {}
