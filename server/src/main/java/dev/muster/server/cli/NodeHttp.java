package dev.muster.server.cli;

import dev.muster.cluster.NodeAddress;
import java.net.URI;
import java.net.http.HttpClient;

/** How a command reaches nodes, in plain text or over TLS. Any thread. */
public record NodeHttp(HttpClient client, boolean tls) {
    /** The path starts with a slash, and is encoded already. */
    public URI uri(NodeAddress node, String pathAndQuery) {
        return URI.create((tls ? "https://" : "http://") + node + pathAndQuery);
    }
}
