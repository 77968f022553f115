package dev.muster.nacos.http.naming;

import static dev.muster.access.Action.READ;

import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.naming.Instance;
import dev.muster.naming.ServiceName;
import io.vertx.core.http.HttpMethod;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The instances that the caller may read, as targets for Prometheus's HTTP service discovery. */
final class PrometheusTargets {
    private static final String NAMESPACE = "/prometheus/namespaceId/";
    private static final String SERVICE = "/service/";
    private static final Pattern NOT_IN_LABEL = Pattern.compile("[^a-zA-Z0-9_]|^(?=[0-9])|^$");

    private record Target(ServiceName service, Instance instance) {}

    private final NamingBackend backend;

    PrometheusTargets(NamingBackend backend) {
        this.backend = backend;
    }

    void addTo(Routes routes) {
        routes.add(
                        HttpMethod.GET,
                        Guard.anyClient(READ),
                        new Walking(backend.walker(), request -> targets(backend.readable(request.caller()))),
                        "/prometheus")
                .add(HttpMethod.GET, Guard.anyClient(READ), this::inNamespace, NAMESPACE + "*");
    }

    /** A service is named without its group, and stands for those of that name in every group. */
    private void inNamespace(Request request, Response response) {
        String rest = Paths.below(NAMESPACE, request);
        int joint = rest.indexOf(SERVICE);
        String namespace = NameRule.NAMESPACE.check("namespaceId", joint < 0 ? rest : rest.substring(0, joint));
        Stream<ServiceName> services = backend.readable(request.caller(), namespace)
                .filter(service -> joint < 0 || service.name().equals(rest.substring(joint + SERVICE.length())));
        response.after(backend.walker().walk(() -> targets(services)), response::data);
    }

    private ByteString targets(Stream<ServiceName> services) {
        List<Target> targets = services.flatMap(
                        service -> backend.naming().registry().image(service).instances().stream()
                                .map(instance -> new Target(service, instance)))
                .toList();
        return Lists.array(targets, (out, target) -> {
            Json.field(out, "targets", List.of(target.instance.endpoint().address()));
            Json.field(out, "labels", labels(target.service, target.instance));
        });
    }

    /** One label with a bad name would make Prometheus drop the whole answer. It drops the __meta ones after relabelling. */
    private static Map<String, String> labels(ServiceName service, Instance instance) {
        Map<String, String> labels = new LinkedHashMap<>();
        instance.metadata()
                .toMap()
                .forEach((key, value) -> labels.put(NOT_IN_LABEL.matcher(key).replaceAll("_"), value));
        labels.put("__meta_namespaceId", service.namespace());
        labels.put("__meta_groupName", service.group());
        labels.put("__meta_serviceName", service.name());
        labels.put("__meta_clusterName", instance.cluster());
        labels.put("__meta_healthy", String.valueOf(instance.healthy()));
        labels.put("__meta_enabled", String.valueOf(instance.enabled()));
        return labels;
    }
}
