package dev.muster.server.admin;

import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What one node says about itself and its cluster. Text that is not known is empty.
 *
 * @param lastEntry the last one of the log on the node's disk, as {@code epoch:index}
 * @param obstacle why a durable write through the node would fail now
 * @param listed the member list that the node was started with
 * @param checksum of the ephemeral instances
 * @param syncDelayMs for how long the ephemeral instances have differed from a peer's
 * @param database absent if configs are in the embedded store
 */
public record NodeReport(
        String address,
        String version,
        boolean standalone,
        String nodeId,
        String clusterId,
        String engine,
        String role,
        long epoch,
        String lastEntry,
        long appliedIndex,
        String obstacle,
        int survivesFailures,
        String resilience,
        List<Member> members,
        List<String> listed,
        List<Link> links,
        String checksum,
        long syncDelayMs,
        @Nullable DatabaseReport database) {

    /** A node that the log names. */
    public record Member(String id, String address, boolean voter, boolean leader, boolean up) {}

    /**
     * How dialling one peer address is going.
     *
     * @param state the name of a {@link dev.muster.cluster.AddressStatus.State}
     * @param clockSkewMs how far the peer's clock is ahead
     */
    public record Link(String address, String state, String detail, long clockSkewMs) {}

    public Optional<Member> leader() {
        return members.stream().filter(Member::leader).findAny();
    }

    /** The addresses of the members, or of the list while the node is in no cluster. */
    public Stream<String> named() {
        return (members.isEmpty() ? listed.stream() : members.stream().map(Member::address))
                .filter(address -> !address.isEmpty());
    }

    public JsonObject toJson() {
        return new JsonObject()
                .put("address", address)
                .put("version", version)
                .put("standalone", standalone)
                .put("nodeId", nodeId)
                .put("clusterId", clusterId)
                .put("engine", engine)
                .put("role", role)
                .put("epoch", epoch)
                .put("lastEntry", lastEntry)
                .put("appliedIndex", appliedIndex)
                .put("obstacle", obstacle)
                .put("survivesFailures", survivesFailures)
                .put("resilience", resilience)
                .put(
                        "members",
                        members.stream()
                                .map(m -> JsonObject.of(
                                        "id", m.id, "address", m.address, "voter", m.voter, "leader", m.leader, "up",
                                        m.up))
                                .toList())
                .put("listed", listed)
                .put(
                        "links",
                        links.stream()
                                .map(l -> JsonObject.of(
                                        "address",
                                        l.address,
                                        "state",
                                        l.state,
                                        "detail",
                                        l.detail,
                                        "clockSkewMs",
                                        l.clockSkewMs))
                                .toList())
                .put("checksum", checksum)
                .put("syncDelayMs", syncDelayMs)
                .put("store", DatabaseReport.toJson(database));
    }

    public static NodeReport fromJson(JsonObject json) {
        return new NodeReport(
                json.getString("address"),
                json.getString("version"),
                json.getBoolean("standalone"),
                json.getString("nodeId"),
                json.getString("clusterId"),
                // During a rolling upgrade from 0.1, a node may tell neither its engine nor its last entry.
                json.getString("engine", "raft"),
                json.getString("role"),
                json.getLong("epoch"),
                json.getString("lastEntry", ""),
                json.getLong("appliedIndex"),
                json.getString("obstacle"),
                json.getInteger("survivesFailures"),
                json.getString("resilience"),
                objects(json, "members")
                        .map(m -> new Member(
                                m.getString("id"),
                                m.getString("address"),
                                m.getBoolean("voter"),
                                m.getBoolean("leader"),
                                m.getBoolean("up")))
                        .toList(),
                json.getJsonArray("listed").stream().map(String::valueOf).toList(),
                objects(json, "links")
                        .map(l -> new Link(
                                l.getString("address"),
                                l.getString("state"),
                                l.getString("detail"),
                                l.getLong("clockSkewMs")))
                        .toList(),
                json.getString("checksum"),
                json.getLong("syncDelayMs"),
                DatabaseReport.fromJson(json.getJsonObject("store")));
    }

    private static Stream<JsonObject> objects(JsonObject json, String name) {
        return json.getJsonArray(name).stream().map(JsonObject.class::cast);
    }
}
