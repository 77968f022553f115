package dev.muster.nacos.wire;

import dev.muster.access.Action;
import dev.muster.access.Caller;
import dev.muster.access.audit.AuditEntry;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** Which requests enter the audit trail, and what of them. */
public final class Audits {
    /** What applications do to keep themselves listed, and their locks. Every other write is recorded. */
    private static final Set<String> ROUTINE = Set.of(
            "InstanceRequest",
            "BatchInstanceRequest",
            "PersistentInstanceRequest",
            "LockOperationRequest",
            "POST /v1/ns/instance",
            "DELETE /v1/ns/instance",
            "PUT /v1/ns/instance/beat",
            "POST /v2/ns/instance",
            "DELETE /v2/ns/instance",
            "PUT /v2/ns/instance/beat",
            "POST /v3/client/ns/instance",
            "DELETE /v3/client/ns/instance");

    /** The parameters that say what is meant, where no single resource does. */
    private static final List<String> SUBJECTS = List.of(
            "namespaceId", "tenant", "namespace", "customNamespaceId", "group", "groupName", "dataId", "serviceName");

    /** No other parameter is recorded, so none that is added later can leak a secret. */
    private static final List<String> DETAILS = List.of(("role resource action namespaceName id nid ids policy"
                    + " tag betaIps grayName clusterName ip port weight enabled enable healthy ephemeral protectThreshold"
                    + " quota maxSize entry value connectionId count redirectAddress logName logLevel")
            .split(" ", -1));

    private static final int MAX_VALUE = 256;

    private Audits() {}

    public static boolean covers(String operation, Guard<?> guard) {
        return guard.action() == Action.WRITE
                && !(guard.audience() == Guard.Audience.CLIENT && ROUTINE.contains(operation));
    }

    /** There {@code username} and {@code password} are the subject, and elsewhere the caller's own. */
    public static boolean isAboutAccounts(String operation) {
        return operation.contains("/auth/");
    }

    /** Never throws, however malformed the request. */
    public static <R> AuditEntry entry(
            String operation, Guard<R> guard, R request, Fields fields, Caller caller, String address, int status) {
        String resource;
        try {
            resource = guard.resource() == null
                    ? ""
                    : guard.resource().apply(request).toString();
        } catch (RuntimeException malformed) {
            resource = "";
        }
        StringJoiner detail = new StringJoiner(" ");
        if (resource.isEmpty()) describe(fields, SUBJECTS, detail);
        if (isAboutAccounts(operation)) describe(fields, List.of("username"), detail);
        describe(fields, DETAILS, detail);
        return AuditEntry.of(caller.name(), address, operation, resource, detail.toString(), status);
    }

    private static void describe(Fields fields, List<String> names, StringJoiner detail) {
        for (String name : names) {
            if (!fields.holds(name)) continue;
            String value;
            try {
                value = fields.text(name);
            } catch (Refusal notText) {
                continue;
            }
            if (!value.isEmpty())
                detail.add(name + "=" + (value.length() <= MAX_VALUE ? value : value.substring(0, MAX_VALUE) + "..."));
        }
    }
}
