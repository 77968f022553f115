package dev.muster.nacos.http;

import dev.muster.config.ConfigKey;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.naming.ServiceName;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.Map;

/** A request that has arrived whole. */
record Request(HttpServerRequest http, Api api, Fields fields) {
    ServiceName service() {
        return NamingRequests.service(fields, "namespaceId");
    }

    ConfigKey configKey() {
        return ConfigRequests.key(fields, api.configGroup(), api.configNamespace());
    }

    /** The named headers, for the few parameters that travel in one. */
    Fields headers(String... names) {
        Map<String, String> values = new HashMap<>();
        for (String name : names) values.put(name, http.getHeader(name));
        return new Fields(values);
    }

    String clientIp() {
        return http.remoteAddress().hostAddress();
    }
}
