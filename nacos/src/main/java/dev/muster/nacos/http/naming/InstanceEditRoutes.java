package dev.muster.nacos.http.naming;

import static dev.muster.access.Action.WRITE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.CompletableFuture.completedFuture;

import com.google.protobuf.ByteString;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.naming.Endpoint;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceKey;
import dev.muster.naming.InstanceOverride;
import dev.muster.naming.Metadata;
import dev.muster.naming.OverrideEdit;
import dev.muster.naming.OverrideEdit.Field;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceImage;
import dev.muster.naming.ServiceName;
import dev.muster.naming.stored.StoredServices;
import io.vertx.core.http.HttpMethod;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an operator changes of an instance: its override, and the health of a persistent one. */
final class InstanceEditRoutes {
    private static final String[] BATCH = {
        "/v1/ns/instance/metadata/batch", "/v2/ns/instance/metadata/batch", "/v3/admin/ns/instance/metadata/batch"
    };

    private final NamingBackend backend;
    private final Registry registry;
    private final StoredServices stored;

    InstanceEditRoutes(NamingBackend backend) {
        this.backend = backend;
        this.registry = backend.naming().registry();
        this.stored = backend.storedServices();
    }

    void addTo(Routes routes) {
        Guard<Request> write = Guard.user(WRITE, Request::serviceResource);
        routes.add(HttpMethod.PUT, write, this::update, "/v1/ns/instance", "/v2/ns/instance", "/v3/admin/ns/instance")
                .add(HttpMethod.PATCH, write, this::patch, "/v1/ns/instance", "/v2/ns/instance")
                .add(HttpMethod.PUT, write, this::patch, "/v3/admin/ns/instance/partial")
                .add(HttpMethod.DELETE, write, this::clear, "/v3/admin/ns/instance/override")
                .add(HttpMethod.PUT, write, this::setKeys, BATCH)
                .add(HttpMethod.DELETE, write, this::clearKeys, BATCH)
                .add(
                        HttpMethod.PUT,
                        write,
                        this::setHealth,
                        "/v1/ns/health",
                        "/v1/ns/health/instance",
                        "/v2/ns/health",
                        "/v2/ns/health/instance",
                        "/v3/admin/ns/health/instance");
    }

    /** As in Nacos the instance need not be listed: a deployment may disable one that is just restarting. */
    private void update(Request request, Response response) {
        Fields fields = request.fields();
        Instance wanted = NamingRequests.instance(fields, true);
        if (!registry.exists(request.service()))
            throw Fault.INSTANCE_ERROR.because(request.service() + " does not exist");
        if (!(fields.has("weight") && hasEnabled(fields) && fields.has("metadata"))) {
            edit(request, response, named(fields));
            return;
        }
        ServiceImage image = registry.image(request.service());
        Instance registered = image.find(wanted.key()).orElse(Instance.bare(wanted.key()));
        edit(
                request,
                response,
                OverrideEdit.restating(wanted, registered, image.stored().override(wanted.key())));
    }

    private void patch(Request request, Response response) {
        OverrideEdit edit = named(request.fields());
        backend.registered(request.service(), NamingRequests.key(request.fields()));
        edit(request, response, edit);
    }

    private void clear(Request request, Response response) {
        Set<Field> cleared = EnumSet.noneOf(Field.class);
        for (String name :
                request.fields().text("fields", "weight,enabled,metadata").split(",", -1)) {
            cleared.add(Stream.of(Field.values())
                    .filter(field -> field.name().equalsIgnoreCase(name.strip()))
                    .findAny()
                    .orElseThrow(() -> Fields.invalid("fields", "a list of weight, enabled and metadata", name)));
        }
        edit(request, response, OverrideEdit.clearing(cleared));
    }

    private void edit(Request request, Response response, OverrideEdit edit) {
        response.okAfter(stored.override(request.service(), List.of(NamingRequests.key(request.fields())), edit));
    }

    /** Overrides exactly what the request names. Its metadata takes the place of the keys overridden so far. */
    private static OverrideEdit named(Fields fields) {
        if (!fields.has("weight") && !hasEnabled(fields) && !fields.has("metadata")) {
            throw Fault.MISSING.because("nothing to change: give 'weight', 'enabled' or 'metadata'");
        }
        Instance values = NamingRequests.instance(fields, true);
        return new OverrideEdit(
                fields.has("metadata") ? Set.of(Field.METADATA) : Set.of(),
                Set.of(),
                new InstanceOverride(
                        fields.has("weight") ? values.weight() : null,
                        hasEnabled(fields) ? values.enabled() : null,
                        values.metadata(),
                        0));
    }

    private static boolean hasEnabled(Fields fields) {
        return fields.has("enabled") || fields.has("enable");
    }

    private void setKeys(Request request, Response response) {
        InstanceOverride values = new InstanceOverride(null, null, metadata(request), 0);
        batch(request, response, new OverrideEdit(Set.of(), Set.of(), values));
    }

    private void clearKeys(Request request, Response response) {
        batch(
                request,
                response,
                new OverrideEdit(Set.of(), metadata(request).toMap().keySet(), InstanceOverride.NONE));
    }

    private static Metadata metadata(Request request) {
        request.fields().required("metadata");
        return Metadata.of(request.fields().strings("metadata"));
    }

    /** Edits those of the named instances that are listed, or with none named all of them. */
    private void batch(Request request, Response response, OverrideEdit edit) {
        ServiceName service = request.service();
        CompletableFuture<ByteString> done = backend.walker()
                .walk(() -> targets(service, request.fields()))
                .thenCompose(targets -> {
                    ByteString reply = Json.object(out -> Json.field(
                            out,
                            "updated",
                            targets.values().stream()
                                    .map(InstanceEditRoutes::describe)
                                    .toList()));
                    return targets.isEmpty()
                            ? completedFuture(reply)
                            : stored.override(service, targets.keySet(), edit).thenApply(written -> reply);
                });
        response.after(done, response::data);
    }

    private Map<InstanceKey, Instance> targets(ServiceName service, Fields fields) {
        byte[] wrapped = ("{\"instances\":" + fields.text("instances", "[]") + "}").getBytes(UTF_8);
        Set<InstanceKey> named = Json.parse(wrapped, "instances").objects("instances").stream()
                .map(NamingRequests::key)
                .collect(Collectors.toSet());
        Map<InstanceKey, Instance> targets = new LinkedHashMap<>();
        for (Instance instance : registry.image(service).registered()) {
            if (named.isEmpty() || named.contains(instance.key())) targets.put(instance.key(), instance);
        }
        return targets;
    }

    private static String describe(Instance instance) {
        Endpoint at = instance.endpoint();
        return at.ip() + ":" + at.port() + ":unknown:" + instance.cluster()
                + (instance.ephemeral() ? ":ephemeral" : ":persist");
    }

    /** {@code valid} is the oldest spelling of {@code healthy}. */
    private void setHealth(Request request, Response response) {
        Fields fields = request.fields().withDefault("healthy", request.fields().text("valid"));
        fields.required("healthy");
        Instance instance = backend.registered(request.service(), NamingRequests.key(fields));
        response.okAfter(stored.setHealthManually(request.service(), instance, fields.bool("healthy", true)));
    }
}
