package dev.muster.naming.stored;

import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Metadata;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import dev.muster.naming.format.Stored;

/** Converts between the naming model and its stored messages. */
final class StoredFormat {
    private StoredFormat() {}

    static Stored.Command.Builder command(ServiceName service) {
        return Stored.Command.newBuilder()
                .setNamespace(service.namespace())
                .setGroup(service.group())
                .setService(service.name());
    }

    static ServiceName service(Stored.Command command) {
        return new ServiceName(command.getNamespace(), command.getGroup(), command.getService());
    }

    static Stored.Settings encode(ServiceSettings settings) {
        return Stored.Settings.newBuilder()
                .setProtectThreshold(settings.protectThreshold())
                .setMetadata(settings.metadata().toBytes())
                .build();
    }

    static ServiceSettings decode(Stored.Settings settings) {
        return new ServiceSettings(settings.getProtectThreshold(), Metadata.fromBytes(settings.getMetadata()));
    }

    static Stored.Cluster encode(String name, ClusterSettings cluster) {
        return Stored.Cluster.newBuilder()
                .setName(name)
                .setCheck(cluster.check().name())
                .setCheckPort(cluster.checkPort())
                .setUseInstancePort(cluster.useInstancePort())
                .setHttpPath(cluster.httpPath())
                .setHttpHeaders(cluster.httpHeaders().toBytes())
                .setHttpStatus(cluster.httpStatus())
                .setMetadata(cluster.metadata().toBytes())
                .build();
    }

    static ClusterSettings decode(Stored.Cluster cluster) {
        return new ClusterSettings(
                ClusterSettings.Check.valueOf(cluster.getCheck()),
                cluster.getCheckPort(),
                cluster.getUseInstancePort(),
                cluster.getHttpPath(),
                Metadata.fromBytes(cluster.getHttpHeaders()),
                cluster.getHttpStatus(),
                Metadata.fromBytes(cluster.getMetadata()));
    }
}
