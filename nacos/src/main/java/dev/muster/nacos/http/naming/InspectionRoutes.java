package dev.muster.nacos.http.naming;

import static dev.muster.access.Action.READ;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.nacos.wire.Page;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.naming.Change;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.InstanceOverride;
import dev.muster.naming.Listing;
import dev.muster.naming.Metadata;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceImage;
import dev.muster.naming.ServiceName;
import dev.muster.naming.StoredService;
import dev.muster.naming.distro.Owner;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Muster's own routes, which say why a service looks as it does: who holds and overrides what, and what happened. */
final class InspectionRoutes {
    /**
     * One line of the instance page.
     *
     * @param listing null for an override whose instance is away
     * @param shown with the override applied; for an instance that is away, to a bare one
     */
    private record Row(@Nullable Listing listing, InstanceOverride override, Instance shown) {}

    private final NamingBackend backend;
    private final Registry registry;

    InspectionRoutes(NamingBackend backend) {
        this.backend = backend;
        this.registry = backend.naming().registry();
    }

    void addTo(Routes routes) {
        Guard<Request> read = Guard.user(READ, Request::serviceResource);
        routes.add(HttpMethod.GET, read, new Walking(backend.walker(), this::page), "/v3/admin/ns/instance/page")
                .add(HttpMethod.GET, read, this::timeline, "/v3/admin/ns/service/timeline");
    }

    private ByteString page(Request request) {
        Fields fields = request.fields();
        ServiceName service = request.service();
        // Taken before the rows, so that a change in between ends the caller's next wait.
        ServiceImage image = registry.image(service);
        Predicate<Instance> wanted = InstanceFilters.cluster(fields)
                .and(InstanceFilters.state(fields, "healthy", Instance::healthy))
                .and(InstanceFilters.state(fields, "enabled", Instance::enabled))
                .and(InstanceFilters.search(fields));
        List<Row> rows = rows(service, image.stored()).stream()
                .filter(InstanceFilters.<Row>state(fields, "overridden", row -> !row.override.isEmpty()))
                .filter(row -> wanted.test(row.shown))
                .sorted(Comparator.comparing(row -> row.shown.key()))
                .toList();
        return Json.object(out -> {
            out.writeStringField("revision", ServiceWatches.revision(image));
            Lists.paged(Page.of(fields, 100), rows, (same, row) -> write(out, service, row))
                    .write(out);
        });
    }

    private List<Row> rows(ServiceName service, StoredService stored) {
        List<Row> rows = new ArrayList<>();
        Map<InstanceKey, InstanceOverride> away = new HashMap<>(stored.overrides());
        for (Listing listing : registry.listings(service)) {
            InstanceKey key = listing.registered().key();
            InstanceOverride override = stored.override(key);
            away.remove(key);
            rows.add(new Row(listing, override, override.applyTo(listing.registered())));
        }
        away.forEach((key, override) -> rows.add(
                new Row(null, override, override.applyTo(Instance.bare(key).withHealthy(false)))));
        return rows;
    }

    private void write(JsonGenerator out, ServiceName service, Row row) throws IOException {
        ServiceLists.host(out, NamingRequests.groupedName(service), row.shown);
        out.writeStringField("kind", row.listing == null ? "absent" : words(row.listing.kind()));
        if (row.listing != null) {
            Owner owner = backend.naming().distro().owner(service, row.listing);
            out.writeStringField("owner", backend.clients().nodeOf(owner));
            out.writeBooleanField("held", owner.held());
            Instance registered = row.listing.registered();
            values(out, "registered", registered.weight(), registered.enabled(), registered.metadata());
        }
        if (!row.override.isEmpty())
            values(out, "override", row.override.weight(), row.override.enabled(), row.override.metadata());
    }

    private static void values(
            JsonGenerator out, String name, @Nullable Double weight, @Nullable Boolean enabled, Metadata metadata)
            throws IOException {
        out.writeObjectFieldStart(name);
        if (weight != null) out.writeNumberField("weight", weight);
        if (enabled != null) out.writeBooleanField("enabled", enabled);
        Json.field(out, "metadata", metadata.toMap());
        out.writeEndObject();
    }

    private void timeline(Request request, Response response) {
        Page page = Page.of(request.fields(), 100);
        Search search = new Search(request.fields().text("search"));
        response.after(backend.timelines().of(request.service()), all -> {
            List<Change> changes = new ArrayList<>(all);
            changes.removeIf(change -> !search.matches(
                    change.instance() == null
                            ? ""
                            : change.instance().endpoint().address()));
            Collections.reverse(changes);
            response.data(Json.object(Lists.paged(page, changes, InspectionRoutes::write)));
        });
    }

    private static void write(JsonGenerator out, Change change) throws IOException {
        out.writeNumberField("time", change.timeMs());
        out.writeStringField("change", words(change.kind()));
        out.writeStringField("cause", words(change.cause()));
        if (change.instance() != null) Lists.key(out, "clusterName", change.instance());
        if (!change.detail().isEmpty()) out.writeStringField("detail", change.detail());
    }

    private static String words(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
