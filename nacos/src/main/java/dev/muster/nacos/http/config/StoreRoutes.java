package dev.muster.nacos.http.config;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;

import dev.muster.config.Capacity;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigStore;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Replies;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import io.vertx.core.http.HttpMethod;
import java.util.List;

/** The store as a whole: its capacities, its health, and Nacos's operations on its database. */
final class StoreRoutes {
    private static final String[] CAPACITY = {"/v1/cs/capacity", "/v3/admin/cs/capacity"};
    private static final String[] RUN_A_FILE = {"/v1/cs/ops/data/removal", "/v3/admin/cs/ops/derby/import"};
    private static final List<String> LIMITS = List.of("quota", "maxSize", "maxAggrCount", "maxAggrSize");

    private final ConfigStore store;

    StoreRoutes(ConfigStore store) {
        this.store = store;
    }

    void addTo(Routes routes) {
        Guard<Request> read = Guard.administrator(READ);
        Guard<Request> write = Guard.administrator(WRITE);
        routes.add(HttpMethod.GET, read, this::capacity, CAPACITY)
                .add(HttpMethod.POST, write, this::setCapacity, CAPACITY)
                .add(HttpMethod.GET, Guard.open(), this::health, "/v1/cs/health")
                .add(HttpMethod.POST, write, this::reload, "/v1/cs/ops/localCache", "/v3/admin/cs/ops/localCache")
                .add(HttpMethod.GET, read, StoreRoutes::refuseSql, "/v1/cs/ops/derby", "/v3/admin/cs/ops/derby")
                .add(HttpMethod.POST, write, StoreRoutes::refuseSql, RUN_A_FILE)
                .takeFile(RUN_A_FILE);
    }

    private void capacity(Request request, Response response) {
        Capacity.Scope scope = scope(request);
        ConfigIndex index = store.index();
        Capacity capacity = index.capacity(scope);
        String named = scope.kind() == Capacity.Kind.GROUP ? "groupName" : "namespaceId";
        Replies.wrapped(request, response, null, Json.object(out -> {
            out.writeStringField(named, scope.name());
            out.writeNumberField("quota", capacity.quota());
            out.writeNumberField("usage", index.usage(scope));
            out.writeNumberField("maxSize", capacity.maxSize());
            out.writeNumberField("maxAggrCount", capacity.maxAggrCount());
            out.writeNumberField("maxAggrSize", capacity.maxAggrSize());
        }));
    }

    private void setCapacity(Request request, Response response) {
        Fields fields = request.fields();
        Capacity old = store.index().capacity(scope(request));
        if (LIMITS.stream().noneMatch(fields::has))
            throw Fault.MISSING.because("give at least one of " + String.join(", ", LIMITS));
        Capacity capacity = new Capacity(
                old.scope(),
                fields.integer("quota", 0, Integer.MAX_VALUE, old.quota()),
                fields.integer("maxSize", 0, Integer.MAX_VALUE, old.maxSize()),
                fields.integer("maxAggrCount", 0, Integer.MAX_VALUE, old.maxAggrCount()),
                fields.integer("maxAggrSize", 0, Integer.MAX_VALUE, old.maxAggrSize()));
        response.after(
                store.setCapacity(capacity),
                set -> Replies.wrapped(request, response, "the capacity is updated", Shapes.TRUE));
    }

    private void health(Request request, Response response) {
        response.text(
                store.isBehind() ? "DOWN:this node is out of touch with the config store, and may be behind" : "UP");
    }

    private void reload(Request request, Response response) {
        response.after(store.reload(), done -> {
            if (request.api() == Api.V1) response.text("200");
            else response.data(Json.value(out -> out.writeString("this node serves what the store holds")));
        });
    }

    private static void refuseSql(Request request, Response response) {
        throw Fault.UNSUPPORTED.because(
                "running SQL is not supported: Muster has no Derby, and runs no supplied statements");
    }

    private static Capacity.Scope scope(Request request) {
        Fields fields = request.fields();
        String namespace = request.api().configNamespace();
        String group = request.api().configGroup();
        if (fields.has(namespace))
            return new Capacity.Scope(Capacity.Kind.NAMESPACE, NameRule.namespace(fields, namespace));
        if (fields.has(group))
            return new Capacity.Scope(Capacity.Kind.GROUP, NameRule.GROUP.check(group, fields.text(group)));
        if (fields.bool("cluster", false)) return Capacity.Scope.EVERYTHING;
        throw Fault.MISSING.because("give '" + namespace + "', '" + group + "' or 'cluster=true'");
    }
}
