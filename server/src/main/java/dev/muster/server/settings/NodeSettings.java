package dev.muster.server.settings;

import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.PeerSecret;
import dev.muster.config.embedded.StoreLimits;
import dev.muster.consensus.EngineKind;
import dev.muster.consensus.LogOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a node is started with, checked.
 *
 * @param self what the node calls itself
 * @param secret absent if none was given, to a standalone node or to one whose peers show certificates
 * @param peering absent on a standalone node
 */
public record NodeSettings(
        Path data,
        NodeAddress self,
        PortSettings ports,
        DatabaseSettings database,
        AccessSettings access,
        ConsoleSettings console,
        EtcdSettings etcd,
        ZooKeeperSettings zooKeeper,
        @Nullable PeerSecret secret,
        @Nullable Peering peering,
        LogOptions log,
        long namingQuotaBytes,
        int maxInstancesPerClient,
        int overrideExpirySeconds,
        StoreLimits configLimits,
        List<String> ignoredKeys) {
    private static final long DEFAULT_HISTORY_BYTES = 64 * 1024 * 1024;

    /** Throws {@link SettingException}. Blocks while host names resolve. */
    public static NodeSettings from(Home home, Settings settings) throws IOException {
        Peering peering = Peering.from(home, settings);
        List<String> bound = Addresses.toBind(settings, peering);
        PortSettings ports = PortSettings.from(home, settings, bound);
        long heap = Runtime.getRuntime().maxMemory();
        LogOptions log = LogOptions.defaults();
        int electionMs = settings.integer(Setting.ELECTION_TIMEOUT_MS, 100, 60_000, (int)
                log.electionTimeout().toMillis());
        return new NodeSettings(
                home.data(),
                peering != null ? peering.self() : Addresses.local(settings),
                ports,
                DatabaseSettings.from(settings),
                AccessSettings.from(settings, bound),
                ConsoleSettings.from(settings),
                EtcdSettings.from(home, settings, ports),
                ZooKeeperSettings.from(home, settings, ports),
                Peering.secret(settings).orElse(null),
                peering,
                log.withSnapshotThresholdBytes(settings.bytes(Setting.SNAPSHOT_BYTES, log.snapshotThresholdBytes()))
                        .withElectionTimeout(Duration.ofMillis(electionMs))
                        .withEngine(EngineKind.valueOf(
                                settings.word(Setting.CONSENSUS, "raft", "zab").toUpperCase(Locale.ROOT))),
                settings.bytes(Setting.NAMING_QUOTA_BYTES, heap / 8),
                settings.integer(Setting.NAMING_MAX_INSTANCES, 1, Integer.MAX_VALUE, 100_000),
                settings.integer(Setting.NAMING_OVERRIDE_EXPIRY, 1, Integer.MAX_VALUE, 180),
                StoreLimits.of(
                        settings.bytes(Setting.CONFIG_QUOTA_BYTES, heap / 5),
                        settings.bytes(Setting.CONFIG_HISTORY_BYTES, Math.min(DEFAULT_HISTORY_BYTES, heap / 16))),
                settings.ignoredKeys());
    }
}
