package dev.muster.nacos.wire;

import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.Metadata;
import dev.muster.naming.ServiceName;
import java.util.Objects;

/** Reads services and instances from requests of any protocol. Bad input throws a {@link Refusal}. */
public final class NamingRequests {
    public static final int MAX_PORT = 65535;

    private static final String GROUP_JOINER = "@@";
    private static final int MAX_SERVICE_NAME = 512;
    private static final int MAX_IP = 128;
    private static final int MAX_ID = 1024;
    private static final int MAX_CLUSTER_FILTER = 4096;
    private static final double MAX_WEIGHT = 10_000;

    private NamingRequests() {}

    /** A {@code serviceName} of the form {@code group@@name} beats {@code groupName}. */
    public static ServiceName service(Fields fields, String namespaceParameter) {
        String name = fields.required("serviceName");
        int joint = name.indexOf(GROUP_JOINER);
        String group =
                joint < 0 ? group(fields) : NameRule.GROUP.check("the group in serviceName", name.substring(0, joint));
        if (joint >= 0) name = name.substring(joint + GROUP_JOINER.length());
        if (!isWord(name, MAX_SERVICE_NAME) || name.startsWith("@") || name.contains(GROUP_JOINER)) {
            throw Fields.invalid(
                    "serviceName",
                    "1 to " + MAX_SERVICE_NAME + " characters with no space, Chinese, @@ or leading @",
                    name);
        }
        return new ServiceName(NameRule.namespace(fields, namespaceParameter), group, name);
    }

    public static String group(Fields fields) {
        return NameRule.GROUP.check("groupName", fields.text("groupName", NameRule.DEFAULT_GROUP));
    }

    public static String groupedName(ServiceName service) {
        return service.group() + GROUP_JOINER + service.name();
    }

    public static Endpoint endpoint(Fields fields) {
        String ip = fields.required("ip");
        if (!isWord(ip, MAX_IP))
            throw Fields.invalid("ip", "an address or host name of at most " + MAX_IP + " characters", ip);
        return new Endpoint(ip, (int) fields.whole("port", 0, MAX_PORT));
    }

    public static InstanceKey key(Fields fields) {
        return new InstanceKey(endpoint(fields), cluster(fields));
    }

    /** {@code cluster} is how v1 requests and heartbeats spell {@code clusterName}. */
    private static String cluster(Fields fields) {
        return NameRule.CLUSTER.check(
                "clusterName", fields.text("clusterName", fields.text("cluster", Instance.DEFAULT_CLUSTER)));
    }

    /** {@code enable} is how v1 requests spell {@code enabled}. */
    public static Instance instance(Fields fields, boolean ephemeral) {
        double weight = fields.number("weight", 1);
        if (!(weight >= 0 && weight <= MAX_WEIGHT)) {
            throw Fault.WEIGHT.because("'weight' must be from 0 to " + (int) MAX_WEIGHT + ", but is " + weight);
        }
        String id = fields.text("instanceId");
        if (id.length() > MAX_ID) throw Fields.invalid("instanceId", "at most " + MAX_ID + " characters", id);
        return new Instance(
                endpoint(fields),
                cluster(fields),
                weight,
                fields.bool("healthy", true),
                fields.bool("enabled", fields.bool("enable", true)),
                ephemeral,
                Metadata.of(fields.strings("metadata")),
                id);
    }

    /** The list is kept as it is spelled, because clients file replies and pushes under it. */
    public static ServiceLists.View view(
            ServiceName service, Fields fields, String clustersParameter, boolean healthyOnly) {
        String clusters = Objects.requireNonNullElse(fields.exact(clustersParameter), "");
        if (clusters.length() > MAX_CLUSTER_FILTER) {
            throw Fields.invalid(clustersParameter, "at most " + MAX_CLUSTER_FILTER + " characters", clusters);
        }
        return new ServiceLists.View(service, clusters, healthyOnly);
    }

    private static boolean isWord(String text, int maxLength) {
        if (text.isEmpty() || text.length() > maxLength) return false;
        for (int i = 0, c; i < text.length(); i += Character.charCount(c)) {
            c = text.codePointAt(i);
            boolean chinese = c >= 0x4E00 && c <= 0x9FA5;
            if (c <= ' ' || chinese || Character.getType(c) == Character.SURROGATE) return false;
        }
        return true;
    }
}
