package dev.muster.nacos.http.auth;

import dev.muster.access.Action;
import dev.muster.access.audit.AuditQuery;
import dev.muster.access.audit.AuditSearch;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.AccessBackend;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;

/** The audit trail of the whole cluster. */
final class AuditRoutes {
    private static final int MAX_PAGE_SIZE = 500;

    private final AuditSearch audit;

    AuditRoutes(AccessBackend access) {
        this.audit = access.auditSearch();
    }

    void addTo(Routes routes) {
        routes.add(HttpMethod.GET, Guard.administrator(Action.READ), this::search, "/v3/admin/core/audit");
    }

    private void search(Request request, Response response) {
        Fields fields = request.fields();
        String outcome = fields.text("outcome");
        if (!List.of("", "ok", "denied", "failed", "unsure").contains(outcome))
            throw Fields.invalid("outcome", "ok, denied, failed or unsure", outcome);
        AuditQuery query = new AuditQuery(
                fields.text("username"),
                fields.text("text"),
                outcome,
                number(fields, "from", 0),
                number(fields, "to", Long.MAX_VALUE),
                number(fields, "before", Long.MAX_VALUE),
                fields.integer("pageSize", 1, MAX_PAGE_SIZE, 100));
        response.after(
                audit.search(query),
                page -> response.data(Json.object(out -> {
                    List<AuditSearch.Found> entries = page.entries();
                    Json.field(
                            out,
                            "pageItems",
                            entries.stream()
                                    .map(found -> found.entry()
                                            .toJson()
                                            .put("node", found.node().toString()))
                                    .toList());
                    if (page.more())
                        out.writeNumberField(
                                "next", entries.get(entries.size() - 1).entry().id());
                    Json.field(
                            out,
                            "missing",
                            page.missing().entrySet().stream()
                                    .map(node -> Map.of("node", node.getKey().toString(), "reason", node.getValue()))
                                    .toList());
                })));
    }

    private static long number(Fields fields, String name, long absent) {
        return fields.has(name) ? fields.whole(name, 0, Long.MAX_VALUE) : absent;
    }
}
