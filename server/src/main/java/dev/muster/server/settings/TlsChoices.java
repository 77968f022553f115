package dev.muster.server.settings;

import dev.muster.cluster.tls.TlsSettings;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** What the settings say about TLS; no file is read here. Whatever would give less than it promises throws {@link SettingException}. */
public record TlsChoices(Home home, Settings settings) {
    /** Null if the client ports are plain. */
    public @Nullable TlsSettings clients() {
        if (!isOn(PortSetting.TLS, PortSetting.TLS_CHAIN)) {
            if (mutual()) throw settings.wrong(PortSetting.TLS_MUTUAL, "that needs " + PortSetting.TLS.key() + "=true");
            return null;
        }
        if (settings.flag(PortSetting.TLS_OR_PLAIN, false)) {
            throw settings.wrong(
                    PortSetting.TLS_OR_PLAIN,
                    "a port that speaks TLS takes no plain text in Muster; remove the setting");
        }
        if (mutual() && settings.flag(PortSetting.TLS_TRUST_ALL, false)) {
            throw settings.wrong(
                    PortSetting.TLS_TRUST_ALL,
                    "anyone can make a certificate; remove the setting and give " + PortSetting.TLS_AUTHORITIES.key());
        }
        return new TlsSettings(
                file(PortSetting.TLS_CHAIN, PortSetting.TLS),
                file(PortSetting.TLS_KEY, PortSetting.TLS),
                settings.text(PortSetting.TLS_PASSWORD, ""),
                mutual() ? file(PortSetting.TLS_AUTHORITIES, PortSetting.TLS_MUTUAL) : null,
                names(PortSetting.TLS_PROTOCOLS, SSLParameters::getProtocols),
                names(PortSetting.TLS_CIPHERS, SSLParameters::getCipherSuites));
    }

    public boolean mutual() {
        return settings.flag(PortSetting.TLS_MUTUAL, false);
    }

    /** Whom this node trusts to vouch for other nodes, and failing that for clients; null if nobody. */
    public @Nullable Path authorities() {
        Setting given = settings.has(PortSetting.PEER_TLS_AUTHORITIES)
                ? PortSetting.PEER_TLS_AUTHORITIES
                : PortSetting.TLS_AUTHORITIES;
        return settings.has(given) ? file(given, given) : null;
    }

    public boolean plainMainPort() {
        return !settings.flag(PortSetting.TLS_MAIN_PORT, true);
    }

    /** Null if the peer port is plain. It takes the client ports' certificate and authorities unless it has its own. */
    @Nullable
    TlsSettings peers() {
        if (!isOn(PortSetting.PEER_TLS, PortSetting.PEER_TLS_CHAIN)) return null;
        boolean shared = !settings.has(PortSetting.PEER_TLS_CHAIN) && settings.has(PortSetting.TLS_CHAIN);
        Path authorities = authorities();
        return new TlsSettings(
                file(shared ? PortSetting.TLS_CHAIN : PortSetting.PEER_TLS_CHAIN, PortSetting.PEER_TLS),
                file(shared ? PortSetting.TLS_KEY : PortSetting.PEER_TLS_KEY, PortSetting.PEER_TLS),
                settings.text(shared ? PortSetting.TLS_PASSWORD : PortSetting.PEER_TLS_PASSWORD, ""),
                authorities != null ? authorities : file(PortSetting.PEER_TLS_AUTHORITIES, PortSetting.PEER_TLS),
                names(PortSetting.PEER_TLS_PROTOCOLS, SSLParameters::getProtocols),
                names(PortSetting.PEER_TLS_CIPHERS, SSLParameters::getCipherSuites));
    }

    /** A certificate with no word on the switch is most likely a misspelled switch. */
    private boolean isOn(Setting enable, Setting chain) {
        if (settings.has(chain) && !settings.has(enable))
            throw settings.wrong(chain, enable.key() + " is not set; set it to true, or to false for plain text");
        return settings.flag(enable, false);
    }

    /** Nacos wants {@code file:} before a path, and finds the others in its conf folder. */
    Path file(Setting setting, Setting neededBy) {
        if (!settings.has(setting)) throw settings.wrong(neededBy, setting.key() + " is not set");
        return home.properties()
                .resolveSibling(settings.text(setting, "").replaceFirst("^(file:(//)?|classpath:/?)", ""));
    }

    private List<String> names(Setting setting, Function<SSLParameters, String[]> kind) {
        if (!settings.has(setting)) return List.of();
        List<String> known;
        try {
            known = List.of(kind.apply(SSLContext.getDefault().getDefaultSSLParameters()));
        } catch (NoSuchAlgorithmException e) {
            throw settings.wrong(setting, "this Java has no TLS");
        }
        return Arrays.stream(settings.text(setting, "").split("[,\\s]+"))
                .map(name -> known.stream()
                        .filter(name::equalsIgnoreCase)
                        .findAny()
                        .orElseThrow(() -> settings.wrong(setting, "may name only " + String.join(", ", known))))
                .toList();
    }
}
