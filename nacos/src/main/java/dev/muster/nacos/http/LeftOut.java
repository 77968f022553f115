package dev.muster.nacos.http;

import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Refusal;
import java.util.List;
import java.util.Map;

/** The routes that Nacos has and Muster leaves out on purpose. */
public final class LeftOut {
    public static final String MEMBERSHIP =
            "changing the list of nodes here is not supported: use cluster.conf and `muster cluster`";

    private static final Map<String, List<String>> PREFIXES_BY_REASON = Map.of(
            "the registry of MCP servers, agents, prompts and skills is not supported",
            List.of("/v3/admin/ai/", "/v3/client/ai/", "/v3/console/ai/", "/v0/servers"),
            "CMDB is not supported",
            List.of("/v1/cmdb/"),
            "running supplied SQL is not supported",
            List.of("/v1/cs/ops/derby", "/v1/cs/ops/data/removal", "/v3/admin/cs/ops/derby"),
            MEMBERSHIP,
            List.of(
                    "/v1/core/cluster/report",
                    "/v1/core/cluster/switch/lookup",
                    "/v1/core/cluster/server/leave",
                    "/v2/core/cluster/lookup",
                    "/v2/core/cluster/nodes",
                    "/v3/admin/core/cluster/lookup"));

    private LeftOut() {}

    /** The answer for a path that has no route. */
    static Refusal refusal(String path) {
        return PREFIXES_BY_REASON.entrySet().stream()
                .filter(part -> part.getValue().stream().anyMatch(path::startsWith))
                .map(part -> Fault.UNSUPPORTED.because(part.getKey()))
                .findAny()
                .orElseGet(() -> Fault.NOT_FOUND.because("Muster has no route " + Refusal.quote(path)));
    }
}
