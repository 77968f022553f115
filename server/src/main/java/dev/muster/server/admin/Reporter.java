package dev.muster.server.admin;

import dev.muster.cluster.AddressStatus;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Peer;
import dev.muster.consensus.ClusterLink;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.LogStatus;
import dev.muster.nacos.wire.Members;
import dev.muster.naming.distro.Distro;
import dev.muster.naming.distro.DistroStatus;
import dev.muster.sql.DatabaseStatus;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Describes this node and its cluster, for Muster's tools and for the Nacos routes. Any thread; never blocks. */
public final class Reporter implements Members {
    private final NodeAddress self;
    private final @Nullable ClusterLink link;
    private final LogNode log;
    private final Distro distro;
    private final Supplier<@Nullable DatabaseStatus> database;

    /** A standalone node has no {@code link}. */
    public Reporter(
            NodeAddress self,
            @Nullable ClusterLink link,
            LogNode log,
            Distro distro,
            Supplier<@Nullable DatabaseStatus> database) {
        this.self = self;
        this.link = link;
        this.log = log;
        this.distro = distro;
        this.database = database;
    }

    public NodeReport report() {
        LogStatus status = log.status();
        DistroStatus ephemeral = distro.status();
        return new NodeReport(
                self.toString(),
                Version.current(),
                link == null,
                status.self().toString(),
                Objects.toString(status.clusterId(), ""),
                status.engine().word(),
                status.roleWord(),
                status.epoch(),
                status.lastEntry().toString(),
                status.appliedIndex(),
                Objects.toString(status.obstacle(), ""),
                status.survivesFailures(),
                status.resilience(),
                status.members().stream()
                        .map(member -> new NodeReport.Member(
                                member.id().toString(),
                                Objects.toString(addressOf(member, status), ""),
                                member.voter(),
                                member.id().equals(status.leader()),
                                member.up()))
                        .toList(),
                listed().stream().map(NodeAddress::toString).toList(),
                links().stream()
                        .map(dial -> new NodeReport.Link(
                                dial.address().toString(), dial.state().name(), dial.detail(), dial.clockSkewMs()))
                        .toList(),
                HexFormat.of().toHexDigits(ephemeral.checksum()),
                ephemeral.syncDelayMs(),
                Optional.ofNullable(database.get()).map(DatabaseReport::of).orElse(null));
    }

    /** The log's members and this node; until it is in a cluster, the nodes of its list. */
    @Override
    public List<Member> list() {
        LogStatus status = log.status();
        Map<NodeAddress, Member> members = new TreeMap<>(Comparator.comparing(NodeAddress::toString));
        for (LogStatus.Member member : status.members()) {
            NodeAddress address = addressOf(member, status);
            // A wiped node and its former self share an address for a while.
            if (address != null && (member.up() || !members.containsKey(address))) {
                members.put(address, describe(address, member.up(), member.id().equals(status.leader())));
            }
        }
        if (members.isEmpty())
            listed().forEach(address ->
                    members.put(address, describe(address, peerAt(address).isPresent(), false)));
        members.put(self, describe(self, true, status.self().equals(status.leader())));
        return List.copyOf(members.values());
    }

    @Override
    public long epoch() {
        return log.status().epoch();
    }

    private Member describe(NodeAddress address, boolean up, boolean leader) {
        boolean isSelf = address.equals(self);
        String version = isSelf
                ? Version.current()
                : peerAt(address).map(Peer::softwareVersion).orElse("");
        return new Member(address.host(), address.port(), address.peerPort(), isSelf, up, leader, version);
    }

    private @Nullable NodeAddress addressOf(LogStatus.Member member, LogStatus status) {
        return member.id().equals(status.self()) ? self : member.address();
    }

    private Optional<Peer> peerAt(NodeAddress address) {
        if (link == null) return Optional.empty();
        return link.transport().peers().stream()
                .filter(peer -> peer.address().equals(address))
                .findAny();
    }

    private List<NodeAddress> listed() {
        return link == null ? List.of() : link.listed();
    }

    private List<AddressStatus> links() {
        return link == null ? List.of() : link.transport().addresses();
    }
}
