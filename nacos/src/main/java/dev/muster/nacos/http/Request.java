package dev.muster.nacos.http;

import com.google.protobuf.ByteString;
import dev.muster.access.Caller;
import dev.muster.access.Resource;
import dev.muster.config.ConfigKey;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.nacos.wire.Resources;
import dev.muster.naming.ServiceName;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.Map;

/**
 * A request that has arrived whole.
 *
 * @param file what was uploaded to a route that takes a file; empty if nothing was
 */
public record Request(
        HttpServerRequest http, Api api, Fields fields, ByteString body, ByteString file, Caller caller, Door door) {
    Request from(Caller identified) {
        return new Request(http, api, fields, body, file, identified, door);
    }

    public ServiceName service() {
        return NamingRequests.service(fields, "namespaceId");
    }

    public Resource serviceResource() {
        return Resources.of(service());
    }

    public ConfigKey configKey() {
        return ConfigRequests.key(fields, api.configGroup(), api.configNamespace());
    }

    public Resource configResource() {
        return Resources.of(configKey());
    }

    /** The named headers, for the few parameters that travel in one. */
    public Fields headers(String... names) {
        Map<String, String> values = new HashMap<>();
        for (String name : names) values.put(name, http.getHeader(name));
        return new Fields(values);
    }

    /** Where it came from. {@code X-Forwarded-For} counts only from a configured proxy. */
    public String clientIp() {
        return door.clientIp(http);
    }
}
