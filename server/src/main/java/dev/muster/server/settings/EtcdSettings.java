package dev.muster.server.settings;

import dev.muster.cluster.tls.Credentials;
import dev.muster.cluster.tls.Tls;
import dev.muster.cluster.tls.TlsSettings;
import dev.muster.etcd.duty.Retention;
import dev.muster.etcd.port.PortOptions;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The settings of etcd's store and port, checked.
 *
 * @param port null if it is off
 * @param name empty for the node's address
 * @param clientUrls empty if they follow from the node's address
 */
public record EtcdSettings(
        long quotaBytes,
        Retention retention,
        @Nullable PortOptions port,
        boolean loopbackOnly,
        String name,
        List<String> clientUrls) {
    private static final long ETCD_QUOTA_BYTES = 2L << 30;
    private static final Duration LONGEST = Duration.ofDays(36_500);
    private static final String DURATION_PART = "(\\d{1,9}(?:\\.\\d{1,9})?)(ms|s|m|h)";

    static EtcdSettings from(Home home, Settings settings, PortSettings ports) throws IOException {
        int port = settings.integer(Setting.ETCD_PORT, 0, 65535, 0);
        List<String> addresses = settings.has(Setting.ETCD_BIND)
                ? Addresses.toBind(settings, Setting.ETCD_BIND)
                : ports.nacos().addresses();
        boolean loopbackOnly = Addresses.areLoopback(addresses);
        return new EtcdSettings(
                settings.bytes(
                        Setting.ETCD_QUOTA_BYTES,
                        Math.min(ETCD_QUOTA_BYTES, Runtime.getRuntime().maxMemory() / 4)),
                retention(settings),
                port == 0 ? null : port(home, settings, ports, addresses, port, loopbackOnly),
                loopbackOnly,
                settings.text(Setting.ETCD_NAME, ""),
                clientUrls(settings));
    }

    private static PortOptions port(
            Home home, Settings settings, PortSettings ports, List<String> addresses, int port, boolean loopbackOnly)
            throws IOException {
        boolean open = settings.flag(Setting.ETCD_OPEN, false);
        boolean certificates = settings.has(Setting.ETCD_TLS_AUTHORITIES);
        String rootPassword = settings.password(Setting.ETCD_ROOT_PASSWORD);
        if (open && rootPassword != null)
            throw settings.wrong(
                    Setting.ETCD_OPEN, Setting.ETCD_ROOT_PASSWORD.key() + " turns auth on; remove one of them");
        return new PortOptions(
                addresses,
                port,
                tls(home, settings, ports),
                certificates,
                rootPassword != null || !(loopbackOnly || certificates || open),
                rootPassword,
                Duration.ofSeconds(settings.integer(Setting.ETCD_TOKEN_SECONDS, 1, Integer.MAX_VALUE, 300)),
                progressInterval(settings));
    }

    /** With no files of its own, the port is encrypted if the Nacos ports are. Their clients' certificates count for nothing here. */
    private static @Nullable Tls tls(Home home, Settings settings, PortSettings ports) throws IOException {
        Setting given = Stream.of(Setting.ETCD_TLS_CHAIN, Setting.ETCD_TLS_KEY, Setting.ETCD_TLS_AUTHORITIES)
                .filter(settings::has)
                .findFirst()
                .orElse(null);
        if (given == null) return ports.nacos().security().tls();
        TlsChoices files = new TlsChoices(home, settings);
        return new Tls(
                new TlsSettings(
                        files.file(Setting.ETCD_TLS_CHAIN, given),
                        files.file(Setting.ETCD_TLS_KEY, given),
                        "",
                        settings.has(Setting.ETCD_TLS_AUTHORITIES)
                                ? files.file(Setting.ETCD_TLS_AUTHORITIES, given)
                                : null,
                        List.of(),
                        List.of()),
                Credentials.Purpose.SERVER);
    }

    private static List<String> clientUrls(Settings settings) {
        if (!settings.has(Setting.ETCD_ADVERTISE_URLS)) return List.of();
        List<String> urls = settings.items(Setting.ETCD_ADVERTISE_URLS).stream()
                .map(url -> url.replaceFirst("/$", ""))
                .toList();
        if (urls.isEmpty()
                || !urls.stream().allMatch(url -> url.matches("https?://([\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}")))
            throw settings.wrong(Setting.ETCD_ADVERTISE_URLS, "must be URLs with a port, such as http://10.0.0.7:2379");
        return urls;
    }

    private static Retention retention(Settings settings) {
        Setting kept = Setting.ETCD_COMPACTION_RETENTION;
        if (settings.word(Setting.ETCD_COMPACTION_MODE, "periodic", "revision").equals("revision"))
            return new Retention(Duration.ZERO, settings.integer(kept, 0, Integer.MAX_VALUE, 0));
        String text = settings.text(kept, "0");
        return new Retention(duration(settings, kept, text.matches("\\d+") ? text + "h" : text), 0);
    }

    private static Duration progressInterval(Settings settings) {
        Setting setting = Setting.ETCD_PROGRESS_INTERVAL;
        Duration interval = duration(settings, setting, settings.text(setting, "10m"));
        if (interval.toMillis() < 100) throw settings.wrong(setting, "must be at least 100ms");
        return interval;
    }

    /** As Go writes one. */
    private static Duration duration(Settings settings, Setting setting, String given) {
        String text = given.toLowerCase(Locale.ROOT);
        if (!text.matches("(" + DURATION_PART + ")+"))
            throw settings.wrong(setting, "must be a time such as 250ms, 30s, 5m or 1h30m");
        double millis = 0;
        for (Matcher part = Pattern.compile(DURATION_PART).matcher(text); part.find(); ) {
            int unit = switch (part.group(2)) {
                case "ms" -> 1;
                case "s" -> 1000;
                case "m" -> 60_000;
                default -> 3_600_000;
            };
            millis += Double.parseDouble(part.group(1)) * unit;
        }
        return Duration.ofMillis(Math.min(LONGEST.toMillis(), (long) Math.ceil(millis)));
    }
}
