package dev.muster.server.settings;

import dev.muster.cluster.tls.TlsSettings;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.function.Function;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/** What the settings say about TLS; no file is read here. Whatever would give less than it promises throws {@link SettingException}. */
public record TlsChoices(Home home, Settings settings) {
    /** Null if the client ports are plain. */
    public @Nullable TlsSettings clients() {
        if (!isOn(Setting.TLS, Setting.TLS_CHAIN)) {
            if (mutual()) throw settings.wrong(Setting.TLS_MUTUAL, "that needs " + Setting.TLS.key() + "=true");
            return null;
        }
        if (settings.flag(Setting.TLS_OR_PLAIN, false)) {
            throw settings.wrong(
                    Setting.TLS_OR_PLAIN, "a port that speaks TLS takes no plain text in Muster; remove the setting");
        }
        if (mutual() && settings.flag(Setting.TLS_TRUST_ALL, false)) {
            throw settings.wrong(
                    Setting.TLS_TRUST_ALL,
                    "anyone can make a certificate; remove the setting and give " + Setting.TLS_AUTHORITIES.key());
        }
        return new TlsSettings(
                file(Setting.TLS_CHAIN, Setting.TLS),
                file(Setting.TLS_KEY, Setting.TLS),
                settings.text(Setting.TLS_PASSWORD, ""),
                mutual() ? file(Setting.TLS_AUTHORITIES, Setting.TLS_MUTUAL) : null,
                names(Setting.TLS_PROTOCOLS, SSLParameters::getProtocols),
                names(Setting.TLS_CIPHERS, SSLParameters::getCipherSuites));
    }

    public boolean mutual() {
        return settings.flag(Setting.TLS_MUTUAL, false);
    }

    /** Whom this node trusts to vouch for other nodes, and failing that for clients; null if nobody. */
    public @Nullable Path authorities() {
        Setting given =
                settings.has(Setting.PEER_TLS_AUTHORITIES) ? Setting.PEER_TLS_AUTHORITIES : Setting.TLS_AUTHORITIES;
        return settings.has(given) ? file(given, given) : null;
    }

    public boolean plainMainPort() {
        return !settings.flag(Setting.TLS_MAIN_PORT, true);
    }

    /** Null if the peer port is plain. It takes the client ports' certificate and authorities unless it has its own. */
    @Nullable
    TlsSettings peers() {
        if (!isOn(Setting.PEER_TLS, Setting.PEER_TLS_CHAIN)) return null;
        boolean shared = !settings.has(Setting.PEER_TLS_CHAIN) && settings.has(Setting.TLS_CHAIN);
        Path authorities = authorities();
        return new TlsSettings(
                file(shared ? Setting.TLS_CHAIN : Setting.PEER_TLS_CHAIN, Setting.PEER_TLS),
                file(shared ? Setting.TLS_KEY : Setting.PEER_TLS_KEY, Setting.PEER_TLS),
                settings.text(shared ? Setting.TLS_PASSWORD : Setting.PEER_TLS_PASSWORD, ""),
                authorities != null ? authorities : file(Setting.PEER_TLS_AUTHORITIES, Setting.PEER_TLS),
                names(Setting.PEER_TLS_PROTOCOLS, SSLParameters::getProtocols),
                names(Setting.PEER_TLS_CIPHERS, SSLParameters::getCipherSuites));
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
        return settings.items(setting).stream()
                .map(name -> known.stream()
                        .filter(name::equalsIgnoreCase)
                        .findAny()
                        .orElseThrow(() -> settings.wrong(setting, "may name only " + String.join(", ", known))))
                .toList();
    }
}
