package dev.muster.server.cli;

import dev.muster.cluster.NodeAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;

/** How a command reaches nodes, in plain text or over TLS. Any thread. */
record NodeHttp(HttpClient client, boolean tls) {
    private static final Duration CONNECT_TIME = Duration.ofSeconds(5);

    static HttpClient.Builder newClient() {
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .connectTimeout(CONNECT_TIME);
    }

    /** The path starts with a slash, and is encoded already. */
    URI uri(NodeAddress node, String pathAndQuery) {
        return URI.create((tls ? "https://" : "http://") + node + pathAndQuery);
    }
}
