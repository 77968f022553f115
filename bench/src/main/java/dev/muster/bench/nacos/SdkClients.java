package dev.muster.bench.nacos;

import com.alibaba.nacos.api.NacosFactory;
import com.alibaba.nacos.api.config.ConfigService;
import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.client.config.utils.SnapShotSwitch;
import dev.muster.bench.measure.Workers;
import dev.muster.bench.servers.Await;
import dev.muster.bench.servers.Deployment;
import dev.muster.bench.servers.Node;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** Instances of the official SDK, each with a connection of its own. Client {@code i} talks to node {@code i}. */
public final class SdkClients<T> implements AutoCloseable {
    private final List<T> clients;
    private final Shutdown<T> shutdown;

    private interface Shutdown<T> {
        void apply(T client) throws NacosException;
    }

    private SdkClients(Workers.Task<T> open, Shutdown<T> shutdown) {
        // The SDK's plugin loader is not safe for two threads at once.
        Object loading = new Object();
        this.clients = Workers.once(Fixtures.CONNECTIONS, i -> {
            synchronized (loading) {
                return open.run(i);
            }
        });
        this.shutdown = shutdown;
    }

    /** Must run before any class of the SDK loads. */
    public static void configure(Path home) {
        System.setProperty("JM.LOG.PATH", home.toString());
        System.setProperty("JM.SNAPSHOT.PATH", home.toString());
        System.setProperty("com.alibaba.nacos.client.local.ip", Node.HOST);
        System.setProperty("com.alibaba.nacos.client.naming.local.ip", Node.HOST);
        // The SDK allows itself five config calls a second.
        System.setProperty("limitTime", "1000000000");
        // A failed read would be answered from the snapshot, and pass for a success.
        SnapShotSwitch.setIsSnapShot(false);
    }

    static SdkClients<NamingService> naming(Deployment servers) {
        return new SdkClients<>(
                i -> {
                    NamingService client = NacosFactory.createNamingService(settings(servers, i));
                    Await.until(
                            "the SDK to connect", () -> client.getServerStatus().equals("UP"));
                    return client;
                },
                NamingService::shutDown);
    }

    static SdkClients<ConfigService> config(Deployment servers) {
        return new SdkClients<>(
                i -> {
                    ConfigService client = NacosFactory.createConfigService(settings(servers, i));
                    Await.until(
                            "the SDK to connect", () -> client.getServerStatus().equals("UP"));
                    return client;
                },
                ConfigService::shutDown);
    }

    private static Properties settings(Deployment servers, int client) {
        var settings = new Properties();
        settings.setProperty("serverAddr", servers.node(client).address());
        if (servers.side() instanceof GuardedMuster guarded) guarded.configure(settings, servers.node(client));
        return settings;
    }

    T get(int index) {
        return clients.get(index);
    }

    @Override
    public void close() {
        Workers.once(clients.size(), i -> {
            shutdown.apply(clients.get(i));
            return true;
        });
    }
}
