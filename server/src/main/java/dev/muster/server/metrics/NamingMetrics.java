package dev.muster.server.metrics;

import dev.muster.nacos.wire.Metrics;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.naming.Census;
import dev.muster.naming.Naming;
import dev.muster.naming.Registry;
import dev.muster.naming.distro.DistroStatus;

/** The registry and Distro. */
public record NamingMetrics(NamingBackend backend) implements Metrics.Source {
    @Override
    public void report(Metrics.Sheet sheet) {
        Naming naming = backend.naming();
        Registry registry = naming.registry();
        Census census = registry.census();
        sheet.gauge("muster_services", "Services in the cluster.", census.services());
        instances(sheet, "ephemeral", census.healthyEphemeral(), census.unhealthyEphemeral());
        instances(sheet, "persistent", census.healthyPersistent(), census.unhealthyPersistent());
        sheet.gauge(
                "muster_subscriptions",
                "Subscriptions to services on this node.",
                naming.subscriptions().count());
        DistroStatus distro = naming.distro().status();
        sheet.gauge(
                "muster_distro_sync_delay_seconds",
                "For how long some peer's ephemeral instances have differed from this node's.",
                distro.syncDelayMs() / 1000.0);
        sheet.counter("muster_distro_repairs_total", "Repairs that this node has asked for.", distro.repairs());
        sheet.quota("ephemeral", registry.ephemeralBytes(), registry.ephemeralQuotaBytes());
        sheet.quota(
                "persistent",
                backend.storedServices().usedBytes(),
                backend.storedServices().quotaBytes());
    }

    private static void instances(Metrics.Sheet sheet, String kind, int healthy, int unhealthy) {
        String help = "Instances in the cluster.";
        sheet.gauge("muster_instances", help, healthy, "kind", kind, "healthy", "true");
        sheet.gauge("muster_instances", help, unhealthy, "kind", kind, "healthy", "false");
    }
}
