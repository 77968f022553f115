package dev.muster.server.metrics;

import dev.muster.access.login.Logins;
import dev.muster.cluster.tls.Tls;
import dev.muster.nacos.wire.Connections;
import dev.muster.nacos.wire.Metrics;
import dev.muster.nacos.wire.PushCounts;
import dev.muster.server.settings.PortSettings;
import org.jspecify.annotations.Nullable;

/** This node's connections, their logins and certificates, and what it pushes down them. */
public record ClientMetrics(Connections connections, Logins logins, PortSettings ports) implements Metrics.Source {
    @Override
    public void report(Metrics.Sheet sheet) {
        sheet.gauge("muster_connections", "Open connections to the client ports.", connections.open());
        sheet.gauge("muster_connections_limit", "How many of them the node takes.", connections.limit());
        sheet.gauge(
                "muster_grpc_clients",
                "Connections that a gRPC client has set up.",
                connections.clients().size());
        sheet.counter(
                "muster_connections_refused_total",
                "Connections refused at the limit.",
                connections.refused().sum());
        sheet.counter(
                "muster_tls_handshake_failures_total",
                "TLS handshakes of clients that failed.",
                connections.failedHandshakes().sum());
        PushCounts pushes = connections.pushes();
        sheet.counter(
                "muster_pushes_total",
                "Pushes sent to gRPC clients.",
                pushes.sent().sum());
        sheet.counter(
                "muster_pushes_repeated_total",
                "Pushes sent again for want of an answer.",
                pushes.repeated().sum());
        sheet.counter(
                "muster_pushes_acknowledged_total",
                "Pushes that clients answered.",
                pushes.acknowledged().sum());
        sheet.counter("muster_login_failures_total", "Logins with a wrong user or password.", logins.failures());
        expiry(sheet, "client", ports.nacos().security().tls());
        expiry(sheet, "peer", ports.peerTls());
    }

    private static void expiry(Metrics.Sheet sheet, String port, @Nullable Tls tls) {
        if (tls == null) return;
        sheet.gauge(
                "muster_certificate_expiry_timestamp_seconds",
                "When the certificate that is in use expires.",
                (double) tls.expiry().getEpochSecond(),
                "port",
                port);
    }
}
