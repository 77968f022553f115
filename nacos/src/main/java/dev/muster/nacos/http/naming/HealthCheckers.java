package dev.muster.nacos.http.naming;

import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.naming.ClusterSettings;
import dev.muster.naming.ClusterSettings.Check;
import dev.muster.naming.Metadata;
import io.netty.handler.codec.http.HttpHeaderValidationUtil;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Collectors;

/** A cluster's health check as the HTTP API spells it. */
final class HealthCheckers {
    private static final int MAX_PATH = 2048;

    private HealthCheckers() {}

    /** The path and headers will be written into a request, so they must be unable to end a line of it. */
    static ClusterSettings read(Fields fields) {
        ClusterSettings defaults = ClusterSettings.DEFAULT;
        fields.required("healthChecker");
        Fields checker = fields.object("healthChecker");
        String path = checker.text("path");
        if (path.length() > MAX_PATH || path.contains(" ") || !ConfigRequests.isPrintableAscii(path)) {
            throw Fields.invalid("path", "a percent-encoded path of at most " + MAX_PATH + " characters", path);
        }
        Map<String, String> headers = checker.pairs("headers", "|", ':');
        headers.forEach((name, value) -> {
            if (name.isEmpty()
                    || HttpHeaderValidationUtil.validateToken(name) >= 0
                    || !ConfigRequests.isPrintableAscii(value)) {
                throw Fields.invalid("headers", "HTTP headers in printable ASCII", name + ":" + value);
            }
        });
        return new ClusterSettings(
                check(checker.required("type")),
                fields.integer("checkPort", 0, NamingRequests.MAX_PORT, defaults.checkPort()),
                fields.bool("useInstancePort4Check", defaults.useInstancePort()),
                path,
                Metadata.of(headers),
                checker.integer("expectedResponseCode", 200, 599, defaults.httpStatus()),
                Metadata.of(fields.strings("metadata")));
    }

    static Map<String, Object> describe(ClusterSettings cluster) {
        return describe(cluster.check(), cluster);
    }

    static Map<String, Object> describe(Check check, ClusterSettings cluster) {
        if (check != Check.HTTP) return Map.of("type", check.name());
        String headers = cluster.httpHeaders().toMap().entrySet().stream()
                .map(header -> header.getKey() + ":" + header.getValue())
                .collect(Collectors.joining("|"));
        return Map.of(
                "type",
                "HTTP",
                "path",
                cluster.httpPath(),
                "headers",
                headers,
                "expectedResponseCode",
                cluster.httpStatus());
    }

    private static Check check(String type) {
        return Arrays.stream(Check.values())
                .filter(check -> check.name().equalsIgnoreCase(type))
                .findAny()
                .orElseThrow(() -> Fields.invalid("type", "TCP, HTTP or NONE", type));
    }
}
