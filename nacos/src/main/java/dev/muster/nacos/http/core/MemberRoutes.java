package dev.muster.nacos.http.core;

import static dev.muster.access.Action.READ;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Replies;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Members;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The routes that list the cluster's nodes. */
final class MemberRoutes {
    /** Nacos has a Raft group for each kind of data, and scripts look for the leader in them. Muster has one log. */
    private static final List<String> RAFT_GROUPS = List.of(
            "naming_persistent_service_v2", "naming_service_metadata", "naming_instance_metadata", "nacos_config");

    /** Those that Nacos has. A node of Muster is only ever up or down. */
    private static final List<String> STATES = List.of("STARTING", "UP", "SUSPICIOUS", "DOWN", "ISOLATION");

    private final Members members;

    MemberRoutes(Members members) {
        this.members = members;
    }

    void addTo(Routes routes) {
        routes.add(
                        HttpMethod.GET,
                        Guard.anyClient(READ),
                        this::servers,
                        "/v1/ns/operator/servers",
                        "/v1/ns/ops/servers")
                .add(
                        HttpMethod.GET,
                        Guard.anyUser(READ),
                        this::list,
                        "/v1/core/cluster/nodes",
                        "/v2/core/cluster/node/list",
                        "/v3/admin/core/cluster/node/list")
                .add(
                        HttpMethod.GET,
                        Guard.anyUser(READ),
                        this::self,
                        "/v1/core/cluster/self",
                        "/v2/core/cluster/node/self",
                        "/v3/admin/core/cluster/node/self")
                .add(HttpMethod.GET, Guard.anyUser(READ), this::addresses, "/v1/core/cluster/simple/nodes");
    }

    private void addresses(Request request, Response response) {
        Replies.wrapped(
                request,
                response,
                null,
                CoreApi.json(members.list().stream()
                        .filter(Members.Member::up)
                        .map(Members.Member::address)
                        .toList()));
    }

    /** One member a line, because operators count them with {@code grep -c}. */
    private void servers(Request request, Response response) {
        boolean healthyOnly = request.fields().bool("healthy", false);
        response.json(ByteString.copyFromUtf8(members.list().stream()
                .filter(member -> member.up() || !healthyOnly)
                .map(member -> Json.object(out -> writeState(out, member)).toStringUtf8())
                .collect(Collectors.joining(",\n", "{\"servers\":[\n", "\n]}\n"))));
    }

    private void list(Request request, Response response) {
        List<Members.Member> all = members.list();
        String address = request.fields().text(request.api() == Api.V1 ? "keyword" : "address");
        String state = request.fields().text("state");
        if (!state.isEmpty() && STATES.stream().noneMatch(state::equalsIgnoreCase))
            throw Fault.ILLEGAL_STATE.because("'state' must be one of " + STATES + ", but is " + Refusal.quote(state));
        Replies.wrapped(request, response, null, Json.value(out -> {
            out.writeStartArray();
            for (Members.Member member : all) {
                if (member.address().startsWith(address)
                        && (state.isEmpty() || state.equalsIgnoreCase(state(member)))) {
                    writeDetail(out, member, all);
                }
            }
            out.writeEndArray();
        }));
    }

    private void self(Request request, Response response) {
        List<Members.Member> all = members.list();
        Members.Member self =
                all.stream().filter(Members.Member::self).findAny().orElseThrow();
        Replies.wrapped(request, response, null, Json.value(out -> writeDetail(out, self, all)));
    }

    private void writeDetail(JsonGenerator out, Members.Member member, List<Members.Member> all) throws IOException {
        Map<String, Object> group = new TreeMap<>();
        all.stream().filter(Members.Member::leader).forEach(leader -> group.put("leader", leader.peerAddress()));
        group.put(
                "raftGroupMember", all.stream().map(Members.Member::peerAddress).toList());
        group.put("term", members.epoch());
        out.writeStartObject();
        writeState(out, member);
        out.writeBooleanField("leader", member.leader());
        out.writeNumberField("failAccessCnt", 0);
        out.writeObjectFieldStart("extendInfo");
        out.writeStringField("version", member.version());
        out.writeStringField("raftPort", Integer.toString(member.peerPort()));
        Json.field(
                out,
                "raftMetaData",
                Map.of("metaDataMap", RAFT_GROUPS.stream().collect(Collectors.toMap(name -> name, name -> group))));
        out.writeEndObject();
        out.writeEndObject();
    }

    private static void writeState(JsonGenerator out, Members.Member member) throws IOException {
        out.writeStringField("ip", member.host());
        out.writeNumberField("port", member.port());
        out.writeStringField("address", member.address());
        out.writeStringField("state", state(member));
    }

    private static String state(Members.Member member) {
        return member.up() ? "UP" : "DOWN";
    }
}
