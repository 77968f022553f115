package dev.muster.nacos.http.naming;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.naming.ClusterSettings;
import dev.muster.naming.Instance;
import dev.muster.naming.Metadata;
import dev.muster.naming.ServiceImage;
import dev.muster.naming.ServiceName;
import dev.muster.naming.ServiceSettings;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Writes the members of a service, in each of the shapes that Nacos has for one. */
final class ServiceJson {
    private static final ServiceSettings UNSET = new ServiceSettings(0, Metadata.EMPTY);
    private static final int DEFAULT_PORT = 80;

    private ServiceJson() {}

    static void summary(JsonGenerator out, ServiceName service, ServiceImage image) throws IOException {
        int all = image.instances().size();
        long healthy = image.instances().stream().filter(Instance::healthy).count();
        out.writeStringField("name", service.name());
        out.writeStringField("groupName", service.group());
        out.writeNumberField("clusterCount", clusters(image).size());
        out.writeNumberField("ipCount", all);
        out.writeNumberField("healthyInstanceCount", healthy);
        out.writeStringField(
                "triggerFlag", String.valueOf(image.select(Set.of(), false).protecting()));
        out.writeBooleanField("ephemeral", isEphemeral(image));
    }

    static void detail(JsonGenerator out, Api api, ServiceName service, ServiceImage image) throws IOException {
        boolean v1 = api == Api.V1;
        head(out, api == Api.V2 ? "namespace" : "namespaceId", v1 ? "name" : "serviceName", service, image);
        if (v1) {
            out.writeFieldName("clusters");
            Lists.array(out, clusters(image).keySet(), (same, name) -> cluster(out, "name", name, image));
        } else {
            clusterMap(out, image, (same, cluster) -> {});
        }
    }

    static void withHosts(JsonGenerator out, Api api, ServiceName service, ServiceImage image) throws IOException {
        head(out, api == Api.V1 ? "namespace" : "namespaceId", "serviceName", service, image);
        String groupedName = NamingRequests.groupedName(service);
        clusterMap(out, image, (same, hosts) -> {
            out.writeFieldName("hosts");
            Lists.array(out, hosts, (again, instance) -> {
                ServiceLists.host(out, groupedName, instance);
                if (api == Api.V1) out.writeBooleanField("valid", instance.healthy());
            });
        });
    }

    /** As the console of Nacos 1 and 2 reads it. */
    static void catalogEntry(JsonGenerator out, ServiceName service, ServiceImage image) throws IOException {
        out.writeObjectFieldStart("service");
        head(out, "namespaceId", "name", service, image);
        out.writeEndObject();
        out.writeFieldName("clusters");
        Lists.array(out, clusters(image).keySet(), (same, name) -> {
            ClusterSettings cluster = image.stored().cluster(name);
            cluster(out, "name", name, image);
            out.writeStringField("serviceName", NamingRequests.groupedName(service));
            out.writeNumberField("defaultPort", DEFAULT_PORT);
            out.writeNumberField("defaultCheckPort", cluster.checkPort());
            out.writeBooleanField("useIpPort4Check", cluster.useInstancePort());
            out.writeBooleanField("useIPPort4Check", cluster.useInstancePort());
        });
    }

    private static void head(
            JsonGenerator out, String namespaceMember, String nameMember, ServiceName service, ServiceImage image)
            throws IOException {
        ServiceSettings settings = requireNonNullElse(image.stored().settings(), UNSET);
        out.writeStringField(namespaceMember, service.namespace());
        out.writeStringField("groupName", service.group());
        out.writeStringField(nameMember, service.name());
        out.writeNumberField("protectThreshold", settings.protectThreshold());
        Json.field(out, "metadata", settings.metadata().toMap());
        Json.field(out, "selector", Map.of("type", "none", "contextType", "NONE"));
        out.writeBooleanField("ephemeral", isEphemeral(image));
    }

    /** An empty service that has settings stays, and so counts as persistent, as one that Nacos's API makes is by default. */
    private static boolean isEphemeral(ServiceImage image) {
        return image.registered().isEmpty()
                ? image.stored().settings() == null
                : image.stored().instances().isEmpty();
    }

    private static void clusterMap(JsonGenerator out, ServiceImage image, Lists.Members<List<Instance>> more)
            throws IOException {
        out.writeObjectFieldStart("clusterMap");
        for (Map.Entry<String, List<Instance>> cluster : clusters(image).entrySet()) {
            out.writeObjectFieldStart(cluster.getKey());
            cluster(out, "clusterName", cluster.getKey(), image);
            more.write(out, cluster.getValue());
            out.writeEndObject();
        }
        out.writeEndObject();
    }

    private static void cluster(JsonGenerator out, String nameMember, String name, ServiceImage image)
            throws IOException {
        ClusterSettings cluster = image.stored().cluster(name);
        out.writeStringField(nameMember, name);
        Json.field(out, "healthChecker", HealthCheckers.describe(cluster));
        out.writeNumberField("healthyCheckPort", cluster.checkPort());
        out.writeBooleanField("useInstancePortForCheck", cluster.useInstancePort());
        Json.field(out, "metadata", cluster.metadata().toMap());
    }

    /** Those that have settings or instances, by name. */
    private static Map<String, List<Instance>> clusters(ServiceImage image) {
        Map<String, List<Instance>> clusters = image.instances().stream()
                .collect(Collectors.groupingBy(Instance::cluster, TreeMap::new, Collectors.toList()));
        image.stored().clusters().keySet().forEach(name -> clusters.putIfAbsent(name, List.of()));
        return clusters;
    }
}
