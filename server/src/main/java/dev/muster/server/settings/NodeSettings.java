package dev.muster.server.settings;

import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.PeerSecret;
import dev.muster.config.embedded.StoreLimits;
import dev.muster.consensus.LogOptions;
import dev.muster.nacos.NacosPorts;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a node is started with, checked.
 *
 * @param self what the node calls itself
 * @param secret absent only on a standalone node that was given none
 * @param peering absent on a standalone node
 */
public record NodeSettings(
        Path data,
        NodeAddress self,
        NacosPorts ports,
        @Nullable PeerSecret secret,
        @Nullable Peering peering,
        LogOptions log,
        long namingQuotaBytes,
        StoreLimits configLimits,
        List<String> ignoredKeys) {
    private static final long DEFAULT_HISTORY_BYTES = 64 * 1024 * 1024;

    /** Throws {@link SettingException}. Blocks while host names resolve. */
    public static NodeSettings from(Home home, Settings settings) throws IOException {
        refuseWhatIsMissing(settings);
        Peering peering = Peering.from(home, settings);
        long heap = Runtime.getRuntime().maxMemory();
        LogOptions log = LogOptions.defaults();
        int electionMs = settings.integer(Setting.ELECTION_TIMEOUT_MS, 100, 60_000, (int)
                log.electionTimeout().toMillis());
        return new NodeSettings(
                home.data(),
                peering != null ? peering.self() : Addresses.local(settings),
                new NacosPorts(
                        Addresses.toBind(settings, peering), Addresses.mainPort(settings), contextPath(settings)),
                Peering.secret(settings).orElse(null),
                peering,
                log.withSnapshotThresholdBytes(settings.bytes(Setting.SNAPSHOT_BYTES, log.snapshotThresholdBytes()))
                        .withElectionTimeout(Duration.ofMillis(electionMs)),
                settings.bytes(Setting.NAMING_QUOTA_BYTES, heap / 8),
                StoreLimits.of(
                        settings.bytes(Setting.CONFIG_QUOTA_BYTES, heap / 5),
                        settings.bytes(Setting.CONFIG_HISTORY_BYTES, Math.min(DEFAULT_HISTORY_BYTES, heap / 16))),
                settings.ignoredKeys());
    }

    /** Ignoring either of these would leave the operator with a server that looks right and is not. */
    private static void refuseWhatIsMissing(Settings settings) {
        if (settings.word(Setting.AUTH_ENABLED, "false", "true").equals("true")) {
            throw settings.wrong(
                    Setting.AUTH_ENABLED, "this Muster has no authentication; set it to false to run without");
        }
        if (!settings.text(Setting.DATABASE, "derby").equalsIgnoreCase("derby")) {
            throw settings.wrong(
                    Setting.DATABASE,
                    "this Muster keeps configs only in its own data folder; remove the setting to start with that");
        }
    }

    private static String contextPath(Settings settings) {
        String path = ("/" + settings.text(Setting.CONTEXT_PATH, "nacos") + "/").replaceAll("/+", "/");
        if (!path.matches("[\\w./-]+")) throw settings.wrong(Setting.CONTEXT_PATH, "must be a path such as /nacos");
        return path.substring(0, path.length() - 1);
    }
}
