package dev.muster.server.cli;

import dev.muster.server.settings.SettingException;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** etcd's flags, read as Go reads them, over its variables. Whatever Muster cannot honour throws {@link SettingException}. */
final class EtcdFlags {
    private static final Set<String> TAKEN = Set.of(
            "name",
            "data-dir",
            "listen-client-urls",
            "advertise-client-urls",
            "listen-peer-urls",
            "initial-advertise-peer-urls",
            "initial-cluster",
            "initial-cluster-state",
            "initial-cluster-token",
            "cert-file",
            "key-file",
            "trusted-ca-file",
            "client-cert-auth",
            "peer-cert-file",
            "peer-key-file",
            "peer-trusted-ca-file",
            "peer-client-cert-auth",
            "election-timeout",
            "quota-backend-bytes",
            "auto-compaction-mode",
            "auto-compaction-retention",
            "auth-token-ttl",
            "watch-progress-notify-interval",
            "experimental-watch-progress-notify-interval");

    /** These pass with the one value that describes what Muster does. */
    private static final Map<String, String> FIXED = Map.ofEntries(
            Map.entry("max-txn-ops", "128"),
            Map.entry("max-request-bytes", "1572864"),
            Map.entry("log-level", "info"),
            Map.entry("proxy", "off"),
            Map.entry("enable-grpc-gateway", "true"),
            Map.entry("pre-vote", "true"),
            Map.entry("enable-v2", "false"),
            Map.entry("enable-pprof", "false"),
            Map.entry("debug", "false"),
            Map.entry("auto-tls", "false"),
            Map.entry("peer-auto-tls", "false"),
            Map.entry("force-new-cluster", "false"));

    /** Kubernetes sets the first kind for a service whose name begins with etcd, and images set the others. */
    private static final Pattern NO_FLAG = Pattern.compile(
            "ETCD_((.*_)?(SERVICE_HOST|SERVICE_PORT.*|PORT|PORT_\\d+_.*)|VER|VERSION|UNSUPPORTED_ARCH)");

    private final Map<String, Given> given = new HashMap<>();

    private record Given(String value, String origin) {}

    EtcdFlags(List<String> arguments, Map<String, String> environment) {
        environment.forEach((variable, value) -> {
            if (!variable.startsWith("ETCD_") || NO_FLAG.matcher(variable).matches() || value.isBlank()) return;
            String name = variable.substring("ETCD_".length()).toLowerCase(Locale.ROOT);
            given.put(name.replace('_', '-'), new Given(value.strip(), variable));
        });
        read(arguments);
        Set<String> refused = new TreeSet<>();
        given.forEach((name, flag) -> {
            String only = FIXED.get(name);
            if (only == null) {
                if (!TAKEN.contains(name)) refused.add(flag.origin);
            } else if (!only.equals(isSwitch(name) ? String.valueOf(isOn(name)) : flag.value)) {
                refused.add(flag.origin + " (it is always " + only + ")");
            }
        });
        if (!refused.isEmpty()) {
            throw new SettingException("Muster cannot honour " + String.join(", ", refused)
                    + "; docs/etcd-migrating.md lists the flags that it takes");
        }
    }

    boolean has(String name) {
        return !text(name, "").isEmpty();
    }

    String text(String name, String absent) {
        Given flag = given.get(name);
        return flag == null || flag.value.isEmpty() ? absent : flag.value;
    }

    boolean isOn(String name) {
        String value = text(name, "false").toLowerCase(Locale.ROOT);
        if (!value.matches("true|t|1|false|f|0")) throw wrong(name, "must be true or false");
        return value.matches("true|t|1");
    }

    SettingException wrong(String name, String problem) {
        Given flag = given.get(name);
        return new SettingException(
                (flag == null ? "--" + name + " is not given" : flag.origin + " is '" + flag.value + "'") + ", but "
                        + problem);
    }

    private void read(List<String> arguments) {
        boolean unknown = false;
        for (Iterator<String> rest = arguments.iterator(); rest.hasNext(); ) {
            String argument = rest.next();
            if (!argument.startsWith("-")) {
                // It may be the value of a flag that is about to be refused.
                if (unknown) continue;
                throw new SettingException("'" + argument + "' is no flag; a switch is written --name or --name=false");
            }
            String[] parts = argument.replaceFirst("^--?", "").split("=", 2);
            String name = parts[0];
            unknown = !TAKEN.contains(name) && !FIXED.containsKey(name);
            String value;
            if (parts.length == 2) value = parts[1];
            else if (unknown || isSwitch(name)) value = "true";
            else if (rest.hasNext()) value = rest.next();
            else throw new SettingException("--" + name + " needs a value");
            given.put(name, new Given(value.strip(), "--" + name));
        }
    }

    private static boolean isSwitch(String name) {
        return name.endsWith("client-cert-auth") || FIXED.getOrDefault(name, "").matches("true|false");
    }
}
