package dev.muster.nacos.wire;

import java.util.Map;

/**
 * A gRPC client, as it described itself when it connected.
 *
 * @param ip the address that it claims, which need not be where it connects from
 */
public record ClientInfo(String connectionId, String ip, String app, String version, Map<String, String> labels) {}
