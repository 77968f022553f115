package dev.muster.server.settings;

import dev.muster.access.login.Passwords;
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
        int port = settings.integer(EtcdSetting.PORT, 0, 65535, 0);
        List<String> addresses = settings.has(EtcdSetting.BIND)
                ? Addresses.toBind(settings, EtcdSetting.BIND)
                : ports.nacos().addresses();
        boolean loopbackOnly = Addresses.areLoopback(addresses);
        return new EtcdSettings(
                settings.bytes(
                        EtcdSetting.QUOTA_BYTES,
                        Math.min(ETCD_QUOTA_BYTES, Runtime.getRuntime().maxMemory() / 4)),
                retention(settings),
                port == 0 ? null : port(home, settings, ports, addresses, port, loopbackOnly),
                loopbackOnly,
                settings.text(EtcdSetting.NAME, ""),
                clientUrls(settings));
    }

    private static PortOptions port(
            Home home, Settings settings, PortSettings ports, List<String> addresses, int port, boolean loopbackOnly)
            throws IOException {
        boolean open = settings.flag(EtcdSetting.OPEN, false);
        boolean certificates = settings.has(EtcdSetting.TLS_AUTHORITIES);
        String rootPassword =
                settings.has(EtcdSetting.ROOT_PASSWORD) ? settings.text(EtcdSetting.ROOT_PASSWORD, "") : null;
        if (rootPassword != null && Passwords.isTooLong(rootPassword)) {
            throw new SettingException(settings.origin(EtcdSetting.ROOT_PASSWORD) + " is longer than "
                    + Passwords.MAX_BYTES + " bytes, and bcrypt reads no further");
        }
        if (open && rootPassword != null)
            throw settings.wrong(
                    EtcdSetting.OPEN, EtcdSetting.ROOT_PASSWORD.key() + " turns auth on; remove one of them");
        return new PortOptions(
                addresses,
                port,
                tls(home, settings, ports),
                certificates,
                rootPassword != null || !(loopbackOnly || certificates || open),
                rootPassword,
                Duration.ofSeconds(settings.integer(EtcdSetting.TOKEN_SECONDS, 1, Integer.MAX_VALUE, 300)),
                progressInterval(settings));
    }

    /** With no files of its own, the port is encrypted if the Nacos ports are. Their clients' certificates count for nothing here. */
    private static @Nullable Tls tls(Home home, Settings settings, PortSettings ports) throws IOException {
        Setting given = Stream.<Setting>of(EtcdSetting.TLS_CHAIN, EtcdSetting.TLS_KEY, EtcdSetting.TLS_AUTHORITIES)
                .filter(settings::has)
                .findFirst()
                .orElse(null);
        if (given == null) return ports.nacos().security().tls();
        TlsChoices files = new TlsChoices(home, settings);
        return new Tls(
                new TlsSettings(
                        files.file(EtcdSetting.TLS_CHAIN, given),
                        files.file(EtcdSetting.TLS_KEY, given),
                        "",
                        settings.has(EtcdSetting.TLS_AUTHORITIES)
                                ? files.file(EtcdSetting.TLS_AUTHORITIES, given)
                                : null,
                        List.of(),
                        List.of()),
                Credentials.Purpose.SERVER);
    }

    private static List<String> clientUrls(Settings settings) {
        if (!settings.has(EtcdSetting.ADVERTISE_URLS)) return List.of();
        List<String> urls = Stream.of(
                        settings.text(EtcdSetting.ADVERTISE_URLS, "").split("[,\\s]+"))
                .map(url -> url.replaceFirst("/$", ""))
                .toList();
        if (urls.isEmpty()
                || !urls.stream().allMatch(url -> url.matches("https?://([\\w.-]+|\\[[\\p{XDigit}:.]+]):\\d{1,5}")))
            throw settings.wrong(EtcdSetting.ADVERTISE_URLS, "must be URLs with a port, such as http://10.0.0.7:2379");
        return urls;
    }

    private static Retention retention(Settings settings) {
        Setting kept = EtcdSetting.COMPACTION_RETENTION;
        if (settings.word(EtcdSetting.COMPACTION_MODE, "periodic", "revision").equals("revision"))
            return new Retention(Duration.ZERO, settings.integer(kept, 0, Integer.MAX_VALUE, 0));
        String text = settings.text(kept, "0");
        return new Retention(duration(settings, kept, text.matches("\\d+") ? text + "h" : text), 0);
    }

    private static Duration progressInterval(Settings settings) {
        Setting setting = EtcdSetting.PROGRESS_INTERVAL;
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
