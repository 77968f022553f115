package dev.muster.nacos.grpc;

import dev.muster.access.Action;
import dev.muster.nacos.grpc.fuzzy.Directory;
import dev.muster.nacos.wire.Backend;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Guard;
import io.vertx.core.Context;
import java.util.ArrayList;
import java.util.List;

/** The request types that are about neither one service nor one config. */
final class Extra {
    private static final String AI = "Muster has no registry of MCP servers, agents or prompts";
    private static final String INNER = "Nacos servers send this to each other, and Muster joins no Nacos cluster";

    private Extra() {}

    static List<RequestType> types(Context context, Backend backend) {
        List<RequestType> types = new ArrayList<>(List.of(
                RequestType.of("HealthCheck", Guard.open(), (session, request, reply) -> reply.ok()),
                new LockCalls(backend.calls().locks()).type(),
                new FuzzyCalls(context, FuzzyDialect.CONFIG, new Directory.Configs(backend.configs())).type(),
                new FuzzyCalls(
                                context,
                                FuzzyDialect.NAMING,
                                new Directory.Services(backend.naming().naming()))
                        .type(),
                leftOut("BatchAgentEndpoint", "AgentEndpoint", AI)));
        for (String stem : List.of(
                "QueryMcpServer",
                "ReleaseMcpServer",
                "McpServerEndpoint",
                "QueryAgentCard",
                "ReleaseAgentCard",
                "AgentEndpoint",
                "QueryPrompt")) types.add(leftOut(stem, stem, AI));
        for (String stem : List.of("ServerLoaderInfo", "ServerReload", "ConfigChangeClusterSync"))
            types.add(leftOut(stem, stem, INNER));
        return types;
    }

    /** A client would answer an unknown type's ErrorResponse by trying again and then reconnecting. */
    private static RequestType leftOut(String stem, String replyStem, String why) {
        return new RequestType(
                stem + "Request", replyStem + "Response", Guard.anyClient(Action.READ), (session, request, reply) -> {
                    throw Fault.UNSUPPORTED.because(stem + "Request is not supported: " + why);
                });
    }
}
