package dev.muster.server.settings;

import dev.muster.zookeeper.port.Users;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.security.URIParameter;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.security.auth.login.AppConfigurationEntry;
import javax.security.auth.login.Configuration;

/** Whom the ZooKeeper ports let in. Mistakes throw {@link SettingException}, and no message shows a secret. */
final class ZooKeeperUsers {
    private static final String USER = "user_";

    private ZooKeeperUsers() {}

    static Users from(Home home, Settings settings, List<String> addresses, boolean takesCertificates) {
        boolean required = settings.has(Setting.ZOOKEEPER_AUTH)
                ? settings.word(Setting.ZOOKEEPER_AUTH, "required", "open").equals("required")
                : !Addresses.areLoopback(addresses);
        Map<String, String> passwords =
                settings.has(Setting.ZOOKEEPER_JAAS_FILE) ? passwords(home, settings) : Map.of();
        String superDigest =
                settings.has(Setting.ZOOKEEPER_SUPER_DIGEST) ? settings.text(Setting.ZOOKEEPER_SUPER_DIGEST, "") : null;
        if (superDigest != null && !superDigest.matches("[^:]+:[A-Za-z0-9+/]{27}=")) {
            throw new SettingException(settings.origin(Setting.ZOOKEEPER_SUPER_DIGEST)
                    + " must be the user's name, a colon, and the SHA-1 of name:password in Base64");
        }
        if (required && passwords.isEmpty() && superDigest == null && !takesCertificates) {
            throw new SettingException("the ZooKeeper port on " + String.join(" and ", addresses)
                    + " takes only authenticated clients, and none could authenticate; set "
                    + Setting.ZOOKEEPER_JAAS_FILE.key()
                    + " or " + Setting.ZOOKEEPER_TLS_TRUSTED_CA_FILE.key()
                    + ", or let in everybody who can reach it with "
                    + Setting.ZOOKEEPER_AUTH.key() + "=open");
        }
        return new Users(
                required,
                passwords,
                superDigest,
                settings.has(Setting.ZOOKEEPER_SUPER_USER) ? settings.text(Setting.ZOOKEEPER_SUPER_USER, "") : null);
    }

    /** From the section that ZooKeeper's own server reads. */
    private static Map<String, String> passwords(Home home, Settings settings) {
        Path file = home.properties().resolveSibling(settings.text(Setting.ZOOKEEPER_JAAS_FILE, ""));
        if (!Files.isRegularFile(file) || !Files.isReadable(file))
            throw settings.wrong(Setting.ZOOKEEPER_JAAS_FILE, file + " cannot be read");
        Configuration jaas;
        try {
            jaas = Configuration.getInstance("JavaLoginConfig", new URIParameter(file.toUri()));
        } catch (NoSuchAlgorithmException e) {
            // The parser's message may quote a password.
            throw settings.wrong(
                    Setting.ZOOKEEPER_JAAS_FILE,
                    "that is not a JAAS file; look for a missing semicolon or quote, and save it as UTF-8 with no byte order mark");
        }
        Map<String, String> passwords = new HashMap<>();
        for (String section : List.of("Server", "\uFEFFServer")) {
            AppConfigurationEntry[] entries = jaas.getAppConfigurationEntry(section);
            if (entries == null) continue;
            for (AppConfigurationEntry entry : entries) {
                entry.getOptions().forEach((key, value) -> {
                    if (key.startsWith(USER)) passwords.put(key.substring(USER.length()), value.toString());
                });
            }
        }
        if (passwords.isEmpty()) {
            throw settings.wrong(
                    Setting.ZOOKEEPER_JAAS_FILE,
                    "it has no section Server with a user_NAME=\"password\"; Muster takes DIGEST-MD5 and not Kerberos");
        }
        return Map.copyOf(passwords);
    }
}
