package dev.muster.config;

/** Who made a change. {@code user} is empty if unknown. */
public record Author(String user, String ip) {}
