package dev.muster.server.settings;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * A zoo.cfg, with the file of servers that it may point to. It remembers which keys were asked for, so that the others can
 * be refused. Letter case makes no difference in a key, and mistakes throw {@link SettingException}.
 */
final class ZooCfg {
    /** Lines that tune ZooKeeper's insides, or that ask for what Muster does anyway. */
    private static final Pattern HARMLESS = Pattern.compile(
            String.join(
                    "|",
                    "(initLimit|syncLimit|electionAlg|electionPortBindRetry|cnxTimeout|quorumCnxnTimeoutMs|tcpKeepAlive"
                            + "|standaloneEnabled|version|snapCount|snapSizeLimitInKb|txnLogSizeLimitInKb|preAllocSize"
                            + "|forceSync|fsync\\.warningthresholdms|syncEnabled|flushDelay|maxBatchSize|snapshotSizeFactor"
                            + "|globalOutstandingLimit|commitLogCount|clientPortListenBacklog|digest\\.enabled"
                            + "|serverCnxnFactory|clientCnxnSocket|jaasLoginRenew|extendedTypesEnabled|fips-mode"
                            + "|(autopurge|snapshot|nio|netty|commitProcessor|leader|learner)\\.[\\w.]+"
                            + "|quorum\\.cnxn\\.threads\\.size|admin\\.server(Port|Address)|localSessions(Upgrading)?Enabled"
                            + "|ssl\\.(quorum\\.)?trustStore\\.password|ssl\\.hostnameVerification)=.*",
                    "(admin\\.enableServer|reconfigEnabled|readonlymode\\.enabled|(client\\.)?portUnification"
                            + "|audit\\.enable|quorum\\.auth\\.\\w+|ssl\\.clientHostnameVerification)=false",
                    "peerType=participant|leaderServes=yes|skipACL=no",
                    "ssl\\.quorum\\.(hostnameVerification=true|clientAuth=need)",
                    "authProvider\\.\\w+=org\\.apache\\.zookeeper\\.server\\.auth\\.(SASL|X509)AuthenticationProvider"),
            Pattern.CASE_INSENSITIVE);

    private final Path file;
    private final Map<String, String> values = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> asked = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    ZooCfg(Path file) throws IOException {
        this.file = file;
        read(file);
        if (has("dynamicConfigFile")) read(path("dynamicConfigFile"));
    }

    private void read(Path source) throws IOException {
        String text = TextFile.read(source).orElseThrow(() -> new SettingException(source + " does not exist"));
        var properties = new Properties();
        try {
            properties.load(new StringReader(text));
        } catch (IllegalArgumentException e) {
            throw new SettingException(source + " has a stray backslash before a u; write a backslash twice");
        }
        for (String key : properties.stringPropertyNames()) {
            String value = properties.getProperty(key).strip();
            String other = value.isEmpty() ? null : values.put(key, value);
            if (other != null && !other.equals(value))
                throw new SettingException(key + " is given twice, with different values, in " + source);
        }
    }

    boolean has(String key) {
        asked.add(key);
        return values.containsKey(key);
    }

    String text(String key, String absent) {
        return has(key) ? requireNonNull(values.get(key)) : absent;
    }

    /** As in ZooKeeper, a relative path starts from the working directory. */
    Path path(String key) {
        if (!has(key)) throw wrong(key, "it is needed");
        if (text(key, "").chars().anyMatch(Character::isISOControl))
            throw wrong(key, "a backslash must be written twice");
        return Path.of(text(key, "")).toAbsolutePath().normalize();
    }

    /** Zero if it is absent or -1, which is how ZooKeeper spells "the default". */
    int number(String key, int max) {
        String text = text(key, "-1");
        if (text.equals("-1")) return 0;
        if (!text.matches("\\d{1,10}") || Long.parseLong(text) > max)
            throw wrong(key, "must be a whole number up to " + max);
        return Integer.parseInt(text);
    }

    boolean isOn(String key) {
        String text = text(key, "false");
        if (!text.matches("(?i)true|false")) throw wrong(key, "must be true or false");
        return text.equalsIgnoreCase("true");
    }

    List<String> keysLike(String regex) {
        List<String> keys = values.keySet().stream()
                .filter(key -> key.matches("(?i)" + regex))
                .toList();
        asked.addAll(keys);
        return keys;
    }

    /** Refuses, by name, every key that was never asked for, unless its whole line, as {@code key=value}, is harmless. */
    void refuseTheRest() {
        List<String> refused = values.keySet().stream()
                .filter(key -> !asked.contains(key)
                        && !HARMLESS.matcher(key + "=" + values.get(key)).matches())
                .toList();
        if (refused.isEmpty()) return;
        throw new SettingException("Muster cannot honour what " + file + " says for " + String.join(", ", refused)
                + "; docs/zookeeper-migrating.md tells what takes its place");
    }

    /** Where the file's keys are, for messages. */
    String place() {
        return "in " + file;
    }

    /** Not for secrets: the message shows the value. */
    SettingException wrong(String key, String problem) {
        return new SettingException(key + " " + place() + (has(key) ? " is '" + values.get(key) + "'" : " is not set")
                + ", but " + problem);
    }
}
