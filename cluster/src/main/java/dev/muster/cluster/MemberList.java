package dev.muster.cluster;

import java.net.InetAddress;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The addresses in a {@code cluster.conf}, {@code nacos.member.list} or {@code NACOS_SERVERS}. Every refusal is an
 * {@link IllegalArgumentException} whose message is meant for the operator.
 */
public final class MemberList {
    private static final int USUAL_MAIN_PORT = 8848;
    private static final Pattern ENTRY = Pattern.compile("[^,\\h\\v\\uFEFF]+");
    private static final Pattern SPACED_PORT = Pattern.compile("\\h*:\\h*(?=[0-9]+(?:[\\h,?]|$))");

    private final List<NodeAddress> addresses;
    private final int mainPort;

    private MemberList(List<NodeAddress> addresses, int mainPort) {
        this.addresses = addresses;
        this.mainPort = mainPort;
    }

    /**
     * Reads entries separated by lines, commas or spaces.
     *
     * @param mainPort this node's main port, which as in Nacos is also that of entries without one
     */
    public static MemberList parse(String text, int mainPort) {
        Set<NodeAddress> addresses = new LinkedHashSet<>();
        text.lines()
                .map(line -> SPACED_PORT.matcher(before('#', line)).replaceAll(":"))
                .flatMap(line -> ENTRY.matcher(line).results())
                .forEach(entry -> addresses.add(parseEntry(entry.group(), mainPort)));
        return new MemberList(List.copyOf(addresses), mainPort);
    }

    /** In the order written, without repeats. */
    public List<NodeAddress> addresses() {
        return addresses;
    }

    /**
     * Finds this node's own entry. Blocks while names resolve.
     *
     * @param ownHost the configured address of this node, or null to accept any address of this machine
     */
    public NodeAddress findSelf(@Nullable String ownHost) {
        Predicate<InetAddress> isOwn = Hosts::isLocal;
        if (ownHost != null) {
            var stated = new NodeAddress(ownHost.strip(), mainPort);
            if (addresses.contains(stated)) {
                return stated;
            }
            isOwn = Hosts.resolve(stated.host())::contains;
        }
        List<NodeAddress> onThisHost = resolvingTo(isOwn);
        List<NodeAddress> own = onThisHost.stream()
                .filter(address -> address.port() == mainPort)
                .toList();
        if (own.size() > 1) {
            throw new IllegalArgumentException("several entries of the member list could be this node: " + own
                    + "; set nacos.inetutils.ip-address to the right one, and list each node once");
        }
        if (own.isEmpty()) {
            throw new IllegalArgumentException("this node is missing from its own member list " + addresses + ": "
                    + whyMissing(onThisHost, ownHost));
        }
        return own.get(0);
    }

    private List<NodeAddress> resolvingTo(Predicate<InetAddress> wanted) {
        return addresses.stream()
                .filter(address -> Hosts.resolve(address.host()).stream().anyMatch(wanted))
                .toList();
    }

    private String whyMissing(List<NodeAddress> onThisHost, @Nullable String ownHost) {
        if (!onThisHost.isEmpty()) {
            NodeAddress listed = onThisHost.get(0);
            return "its main port is %d but its host is listed as %s%s"
                    .formatted(
                            mainPort,
                            listed,
                            otherUse(listed.port(), mainPort)
                                    .map(use -> ", which is " + use)
                                    .orElse(""));
        }
        if (ownHost != null) {
            return "add %s, or correct nacos.inetutils.ip-address"
                    .formatted(new NodeAddress(ownHost.strip(), mainPort));
        }
        List<NodeAddress> unresolved = addresses.stream()
                .filter(address -> Hosts.resolve(address.host()).isEmpty())
                .toList();
        return "no entry is an address of this machine"
                + (unresolved.isEmpty() ? "" : " (the names in " + unresolved + " do not resolve)")
                + "; add one, or set nacos.inetutils.ip-address to the host that is listed for this node";
    }

    private static NodeAddress parseEntry(String entry, int mainPort) {
        try {
            // Nacos's own example carries ?raft_port=, which means nothing here: Raft shares the peer port.
            NodeAddress address = NodeAddress.parse(before('?', entry), mainPort);
            Optional<String> use = otherUse(address.port(), USUAL_MAIN_PORT);
            if (use.isPresent() && address.port() != mainPort) {
                throw new IllegalArgumentException("%d is %s; list each node by its main port, as in %s"
                        .formatted(address.port(), use.get(), new NodeAddress(address.host(), USUAL_MAIN_PORT)));
            }
            return address;
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("member '" + entry + "': " + e.getMessage(), e);
        }
    }

    private static Optional<String> otherUse(int port, int mainPort) {
        return switch (port - mainPort) {
            case 1000 -> Optional.of("the gRPC port for clients");
            case NodeAddress.PEER_PORT_OFFSET -> Optional.of("the port between nodes");
            case -1000 -> Optional.of("Nacos's Raft port");
            default -> Optional.empty();
        };
    }

    private static String before(char mark, String text) {
        int at = text.indexOf(mark);
        return at < 0 ? text : text.substring(0, at);
    }
}
