package dev.muster.server.settings;

import dev.muster.cluster.tls.Credentials.Purpose;
import dev.muster.cluster.tls.Tls;
import dev.muster.cluster.tls.TlsSettings;
import dev.muster.zookeeper.port.PortOptions;
import io.vertx.core.http.ClientAuth;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of the ZooKeeper ports, checked.
 *
 * @param ports absent if both are off
 */
public record ZooKeeperSettings(@Nullable PortOptions ports, long quotaBytes, int sweepIntervalMs) {
    private static final int DAY_MS = 24 * 3600 * 1000;
    private static final int LARGEST_REQUEST_BYTES = 10 << 20;
    /** ZooKeeper's other words, which a list copied from a zoo.cfg may name. */
    private static final List<String> UNANSWERED_WORDS = List.of("gtmk", "hash", "stmk");

    static ZooKeeperSettings from(Home home, Settings settings, PortSettings ports) throws IOException {
        int sweepMs = settings.integer(Setting.ZOOKEEPER_SWEEP_INTERVAL_MS, 1, DAY_MS, 60_000);
        long quotaBytes = settings.bytes(
                Setting.ZOOKEEPER_QUOTA_BYTES, Runtime.getRuntime().maxMemory() / 4);
        int port = settings.integer(Setting.ZOOKEEPER_PORT, 0, 65535, 0);
        int securePort = settings.integer(Setting.ZOOKEEPER_SECURE_PORT, 0, 65535, 0);
        if (securePort == 0 && settings.has(Setting.ZOOKEEPER_TLS_CERT_FILE)) {
            throw settings.wrong(
                    Setting.ZOOKEEPER_TLS_CERT_FILE,
                    Setting.ZOOKEEPER_SECURE_PORT.key() + " is not set, and only that port speaks TLS");
        }
        if (port == 0 && securePort == 0) return new ZooKeeperSettings(null, quotaBytes, sweepMs);
        if (port == securePort)
            throw settings.wrong(Setting.ZOOKEEPER_SECURE_PORT, "must differ from " + Setting.ZOOKEEPER_PORT.key());
        PortOptions.Secure secure = securePort == 0 ? null : secure(home, settings, securePort);
        long requestBytes = settings.bytes(Setting.ZOOKEEPER_MAX_REQUEST_BYTES, 0xfffff);
        if (requestBytes > LARGEST_REQUEST_BYTES)
            throw settings.wrong(Setting.ZOOKEEPER_MAX_REQUEST_BYTES, "must be at most 10m");
        List<String> addresses = settings.has(Setting.ZOOKEEPER_BIND)
                ? Addresses.toBind(settings, Setting.ZOOKEEPER_BIND)
                : ports.nacos().addresses();
        return new ZooKeeperSettings(
                new PortOptions(
                        addresses,
                        port,
                        secure,
                        timeouts(settings),
                        (int) requestBytes,
                        ports.maxConnections(),
                        settings.integer(Setting.ZOOKEEPER_MAX_CONNECTIONS_PER_ADDRESS, 0, Integer.MAX_VALUE, 2000),
                        settings.flag(Setting.ZOOKEEPER_ENFORCE_QUOTA, true),
                        words(settings),
                        ZooKeeperUsers.from(
                                home, settings, addresses, secure != null && secure.clientAuth() != ClientAuth.NONE)),
                quotaBytes,
                sweepMs);
    }

    private static PortOptions.Timeouts timeouts(Settings settings) {
        int tick = settings.integer(Setting.ZOOKEEPER_TICK_MS, 50, DAY_MS / 20, 2000);
        int min = settings.integer(Setting.ZOOKEEPER_MIN_SESSION_TIMEOUT_MS, 100, Integer.MAX_VALUE, 2 * tick);
        int max = settings.integer(Setting.ZOOKEEPER_MAX_SESSION_TIMEOUT_MS, 100, Integer.MAX_VALUE, 20 * tick);
        if (min <= max) return new PortOptions.Timeouts(tick, min, max);
        throw settings.has(Setting.ZOOKEEPER_MAX_SESSION_TIMEOUT_MS)
                ? settings.wrong(Setting.ZOOKEEPER_MAX_SESSION_TIMEOUT_MS, "the least timeout is " + min)
                : settings.wrong(Setting.ZOOKEEPER_MIN_SESSION_TIMEOUT_MS, "the greatest timeout is " + max);
    }

    private static Set<String> words(Settings settings) {
        if (!settings.has(Setting.ZOOKEEPER_FOUR_LETTER_WORDS)) return Set.of("ruok", "isro", "srvr", "mntr", "envi");
        List<String> named = settings.items(Setting.ZOOKEEPER_FOUR_LETTER_WORDS).stream()
                .map(word -> word.toLowerCase(Locale.ROOT))
                .filter(word -> !UNANSWERED_WORDS.contains(word))
                .toList();
        if (named.contains("*")) return Set.copyOf(PortOptions.WORDS);
        if (!PortOptions.WORDS.containsAll(named)) {
            throw settings.wrong(
                    Setting.ZOOKEEPER_FOUR_LETTER_WORDS,
                    "must be * or some of " + String.join(", ", PortOptions.WORDS));
        }
        // ZooKeeper always answers this one, and its own scripts count on that.
        return Stream.concat(named.stream(), Stream.of("srvr")).collect(Collectors.toUnmodifiableSet());
    }

    private static PortOptions.Secure secure(Home home, Settings settings, int port) throws IOException {
        boolean trusts = settings.has(Setting.ZOOKEEPER_TLS_TRUSTED_CA_FILE);
        String asked = settings.word(Setting.ZOOKEEPER_TLS_CLIENT_AUTH, "need", "want", "none");
        ClientAuth clientAuth = asked.equals("none") || (!trusts && !settings.has(Setting.ZOOKEEPER_TLS_CLIENT_AUTH))
                ? ClientAuth.NONE
                : asked.equals("want") ? ClientAuth.REQUEST : ClientAuth.REQUIRED;
        TlsChoices files = new TlsChoices(home, settings);
        TlsSettings tls = new TlsSettings(
                files.file(Setting.ZOOKEEPER_TLS_CERT_FILE, Setting.ZOOKEEPER_SECURE_PORT),
                files.file(Setting.ZOOKEEPER_TLS_KEY_FILE, Setting.ZOOKEEPER_SECURE_PORT),
                settings.text(Setting.ZOOKEEPER_TLS_KEY_PASSWORD, ""),
                clientAuth == ClientAuth.NONE
                        ? null
                        : files.file(Setting.ZOOKEEPER_TLS_TRUSTED_CA_FILE, Setting.ZOOKEEPER_TLS_CLIENT_AUTH),
                List.of(),
                List.of());
        return new PortOptions.Secure(port, new Tls(tls, Purpose.SERVER), clientAuth);
    }
}
