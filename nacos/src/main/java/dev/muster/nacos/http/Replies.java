package dev.muster.nacos.http;

import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeAddress;
import dev.muster.nacos.wire.Json;
import java.util.Collection;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the answers of admin routes have in common across areas. */
public final class Replies {
    private Replies() {}

    /** The older envelope, in which success is 200. */
    public static ByteString oldEnvelope(@Nullable String message, ByteString data) {
        Json.Writer members = out -> {
            out.writeNumberField("code", 200);
            out.writeStringField("message", message);
        };
        return Json.object(members, "data", data);
    }

    /** For the routes whose v1 form is not bare, but in the {@link #oldEnvelope}. */
    public static void wrapped(Request request, Response response, @Nullable String v1Message, ByteString data) {
        response.data(request.api() == Api.V1 ? oldEnvelope(v1Message, data) : data);
    }

    /** Names the nodes whose part an answer lacks. */
    public static void nameSilent(Response response, Collection<NodeAddress> silent) {
        if (silent.isEmpty()) return;
        response.header(
                "Muster-Silent-Nodes",
                silent.stream().map(NodeAddress::toString).collect(Collectors.joining(",")));
    }
}
