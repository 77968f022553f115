package dev.muster.server.settings;

import dev.muster.config.embedded.StoreLimits;
import dev.muster.consensus.LogOptions;
import dev.muster.nacos.NacosPorts;
import io.netty.util.NetUtil;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Everything that a node is started with, checked. */
public record NodeSettings(
        Path data, NacosPorts ports, LogOptions log, StoreLimits configLimits, List<String> ignoredKeys) {
    private static final int DEFAULT_PORT = 8848;
    private static final int MAX_MAIN_PORT = 65535 - NacosPorts.GRPC_OFFSET - 1;
    private static final long DEFAULT_HISTORY_BYTES = 64 * 1024 * 1024;

    /** Throws {@link SettingException}. */
    public static NodeSettings from(Path home, Settings settings) {
        refuseWhatIsMissing(settings);
        long heap = Runtime.getRuntime().maxMemory();
        LogOptions log = LogOptions.defaults();
        return new NodeSettings(
                home.toAbsolutePath().normalize().resolve("data"),
                new NacosPorts(
                        addresses(settings),
                        settings.integer(Setting.MAIN_PORT, 1, MAX_MAIN_PORT, DEFAULT_PORT),
                        contextPath(settings)),
                log.withSnapshotThresholdBytes(settings.bytes(Setting.SNAPSHOT_BYTES, log.snapshotThresholdBytes())),
                StoreLimits.of(
                        settings.bytes(Setting.CONFIG_QUOTA_BYTES, heap / 3),
                        settings.bytes(Setting.CONFIG_HISTORY_BYTES, Math.min(DEFAULT_HISTORY_BYTES, heap / 16))),
                settings.ignoredKeys());
    }

    /** Ignoring any of these would leave the operator with a server that looks right and is not. */
    private static void refuseWhatIsMissing(Settings settings) {
        if (settings.word(Setting.MODE, "standalone", "cluster").equals("cluster")) {
            throw settings.wrong(Setting.MODE, "this Muster runs only standalone");
        }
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

    private static List<String> addresses(Settings settings) {
        Set<String> addresses = new LinkedHashSet<>();
        for (String name : settings.text(Setting.BIND, "127.0.0.1").split(",", -1)) {
            InetAddress address;
            try {
                address = InetAddress.getByName(name.strip());
            } catch (UnknownHostException e) {
                throw settings.wrong(Setting.BIND, "must be addresses or host names of this machine, with no port");
            }
            if (!address.isLoopbackAddress() && !settings.has(Setting.AUTH_ENABLED)) {
                throw settings.wrong(
                        Setting.BIND,
                        "Muster has no authentication, so anyone who reaches that address could read and change everything; set nacos.core.auth.enabled=false to accept that");
            }
            addresses.add(NetUtil.toAddressString(address));
        }
        return List.copyOf(addresses);
    }

    private static String contextPath(Settings settings) {
        String path = ("/" + settings.text(Setting.CONTEXT_PATH, "nacos") + "/").replaceAll("/+", "/");
        if (!path.matches("[\\w./-]+")) throw settings.wrong(Setting.CONTEXT_PATH, "must be a path such as /nacos");
        return path.substring(0, path.length() - 1);
    }
}
