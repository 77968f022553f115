package dev.muster.server.node;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogStatus;
import dev.muster.consensus.Outcome;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Operations;
import dev.muster.nacos.wire.Refusal;
import dev.muster.server.admin.Version;
import dev.muster.server.settings.NodeSettings;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.slf4j.LoggerFactory;

/** Does for the Nacos routes what only the whole node can do. */
record NodeOperations(NodeSettings settings, LogNode log) implements Operations {
    /** Scripts for Nacos name a member by its Raft port. */
    private static final int NACOS_RAFT_OFFSET = -1000;

    /** Libraries are left out: their debug output shows requests, with their passwords. */
    private static final String ROOT = "dev.muster";

    private static final List<String> MODULES = List.of(
            "cluster", "consensus", "access", "naming", "config", "sql", "nacos", "etcd", "zookeeper", "server");

    @Override
    public Map<String, String> state() {
        String mode = settings.peering() == null ? "standalone" : "cluster";
        Map<String, String> state = new TreeMap<>();
        state.put("server", "muster");
        state.put("version", Version.current());
        state.put("startup_mode", mode);
        // As older versions of Nacos call it.
        state.put("standalone_mode", mode);
        state.put("server_port", Integer.toString(settings.self().port()));
        state.put("auth_enabled", Boolean.toString(!settings.access().exposure().clientsOpen()));
        state.put("auth_system_type", "nacos");
        state.put("auth_admin_request", "false");
        return state;
    }

    @Override
    public CompletableFuture<String> transferLeadership(String member) {
        return log.transferLeadership(find(member)).thenApply(Outcome::orThrow);
    }

    @Override
    public CompletableFuture<String> remove(String member) {
        return log.remove(find(member)).thenApply(Outcome::orThrow);
    }

    @Override
    public void setLogLevel(String name, String level) {
        Level parsed = Level.toLevel(level, null);
        if (parsed == null) throw Fields.invalid("logLevel", "trace, debug, info, warn, error or off", level);
        ((Logger) LoggerFactory.getLogger(loggerOf(name))).setLevel(parsed);
    }

    /** Nacos's logs are called {@code naming-server}, {@code config-dump}, {@code core-raft} and so on. */
    private static String loggerOf(String name) {
        String word = name.toLowerCase(Locale.ROOT)
                .replaceFirst("^(dev\\.muster\\.|core-)", "")
                .replaceFirst("-.*", "");
        String module = switch (word) {
            case "raft" -> "consensus";
            case "auth" -> "access";
            case "distro" -> "naming";
            case "remote" -> "nacos";
            default -> word;
        };
        if (List.of("core", "root", ROOT).contains(module)) return ROOT;
        if (!MODULES.contains(module)) throw Fields.invalid("logName", "core, or one of " + MODULES, name);
        return ROOT + "." + module;
    }

    private NodeId find(String name) {
        if (settings.peering() == null)
            throw Fault.INVALID.because("this node is standalone, so there is no node " + Refusal.quote(name));
        List<LogStatus.Member> members = log.status().members();
        List<LogStatus.Member> named =
                members.stream().filter(member -> answersTo(member, name)).toList();
        if (named.size() != 1) {
            throw Fields.invalid(
                    "value",
                    "the address of one of "
                            + members.stream().map(LogStatus.Member::address).toList(),
                    name);
        }
        return named.get(0).id();
    }

    private static boolean answersTo(LogStatus.Member member, String name) {
        NodeAddress address = member.address();
        return address != null
                && List.of(address.port(), address.peerPort(), address.port() + NACOS_RAFT_OFFSET).stream()
                        .anyMatch(port -> NodeAddress.join(address.host(), port).equalsIgnoreCase(name));
    }
}
