package dev.muster.nacos.http.config;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;

import com.google.protobuf.ByteString;
import dev.muster.config.Capacity;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigStore;
import dev.muster.config.Namespace;
import dev.muster.nacos.http.Api;
import dev.muster.nacos.http.Replies;
import dev.muster.nacos.http.Request;
import dev.muster.nacos.http.Response;
import dev.muster.nacos.http.Routes;
import dev.muster.nacos.wire.ConfigRequests;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.Namespaces;
import dev.muster.nacos.wire.Refusal;
import io.vertx.core.http.HttpMethod;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Namespaces. Only an administrator changes them, and a user sees those in which that user has any right. */
final class NamespaceRoutes {
    private static final String V1 = "/v1/console/namespaces";
    private static final String V2 = "/v2/console/namespace";
    private static final String V3 = "/v3/admin/core/namespace";
    private static final Namespace PUBLIC = new Namespace(Namespace.PUBLIC, Namespace.PUBLIC, "Default Namespace");

    private static final int MAX_NAMESPACES = 10_000;

    /** The widths of Nacos's columns. */
    private static final int MAX_NAME = 128;

    private static final int MAX_DESCRIPTION = 256;
    private static final String NOT_IN_NAMES = "@#$%^&*";

    private final ConfigStore store;

    NamespaceRoutes(ConfigStore store) {
        this.store = store;
    }

    void addTo(Routes routes) {
        Guard<Request> user = Guard.anyUser(READ);
        Guard<Request> administrator = Guard.administrator(WRITE);
        routes.add(HttpMethod.GET, user, this::list, V1, V2 + "/list", V3 + "/list")
                .addWhen("show", HttpMethod.GET, user, this::one, V1)
                .add(HttpMethod.GET, user, this::one, V2, V3)
                .addWhen("checkNamespaceIdExist", HttpMethod.GET, user, this::exists, V1)
                .add(HttpMethod.GET, user, this::exists, V3 + "/check")
                .add(HttpMethod.POST, administrator, this::create, V1, V2, V3)
                .add(HttpMethod.PUT, administrator, this::update, V1, V2, V3)
                .add(HttpMethod.DELETE, administrator, this::remove, V1, V2, V3);
    }

    private void list(Request request, Response response) {
        response.dataLater(() -> request.api() == Api.V1 ? Replies.oldEnvelope(null, list(request)) : list(request));
    }

    private ByteString list(Request request) {
        ConfigIndex index = store.index();
        Map<String, Namespace> others = new TreeMap<>(index.namespaces());
        if (request.fields().bool("implicit", false)) {
            for (String id : index.namespacesInUse()) others.putIfAbsent(id, new Namespace(id, id, ""));
        }
        others.remove(Namespace.PUBLIC);
        List<Namespace> seen = Stream.concat(Stream.of(PUBLIC), others.values().stream())
                .filter(namespace -> request.caller().sees(namespace.id()))
                .toList();
        return Shapes.array(Shapes.objects(seen, one -> members(one, index)));
    }

    private void one(Request request, Response response) {
        String id = Namespaces.visible(request.caller(), NameRule.namespace(request.fields(), "namespaceId"));
        ConfigIndex index = store.index();
        Namespace namespace =
                id.equals(Namespace.PUBLIC) ? PUBLIC : index.namespaces().get(id);
        if (namespace == null) throw missing(id);
        response.data(Json.object(members(namespace, index)));
    }

    private void exists(Request request, Response response) {
        String id = request.fields().text(idParameter(request.fields(), "customNamespaceId"));
        boolean exists = !id.isEmpty() && store.index().hasNamespace(Namespaces.visible(request.caller(), id));
        response.data(Json.value(out -> {
            if (request.api() == Api.V1) out.writeBoolean(exists);
            else out.writeNumber(exists ? 1 : 0);
        }));
    }

    private void create(Request request, Response response) {
        Fields fields = request.fields();
        String id = fields.text(
                idParameter(fields, "customNamespaceId"), UUID.randomUUID().toString());
        Namespace namespace = namespace(id, fields, "namespaceName");
        if (store.index().namespaces().size() >= MAX_NAMESPACES) {
            throw Fault.INVALID.because("there are " + MAX_NAMESPACES + " namespaces already; remove one first");
        }
        CompletableFuture<Boolean> created = id.equals(Namespace.PUBLIC)
                ? CompletableFuture.completedFuture(false)
                : store.createNamespace(namespace);
        Fault taken = request.api() == Api.V2 ? Fault.ILLEGAL_NAMESPACE : Fault.NAMESPACE_EXISTS;
        answer(request, response, created, taken.because("namespace " + Refusal.quote(id) + " exists already"));
    }

    private void update(Request request, Response response) {
        Fields fields = request.fields();
        String id = changeable(fields.required(idParameter(fields, "namespace")));
        Namespace namespace =
                namespace(id, fields, fields.has("namespaceShowName") ? "namespaceShowName" : "namespaceName");
        answer(request, response, store.updateNamespace(namespace), missing(id));
    }

    private void remove(Request request, Response response) {
        String id = changeable(request.fields().required("namespaceId"));
        response.trueAfter(store.removeNamespace(NameRule.NAMESPACE.check("namespaceId", id)));
    }

    /** Scripts that use v1 look for the body {@code false}. */
    private static void answer(Request request, Response response, CompletableFuture<Boolean> write, Refusal ifNot) {
        response.after(write, done -> {
            if (!done && request.api() != Api.V1) throw ifNot;
            response.data(Json.value(out -> out.writeBoolean(done)));
        });
    }

    private static String idParameter(Fields fields, String inV1) {
        return fields.has(inV1) ? inV1 : "namespaceId";
    }

    private static String changeable(String id) {
        if (id.equals(Namespace.PUBLIC))
            throw Fault.ILLEGAL_NAMESPACE.because("the default namespace cannot be changed");
        return id;
    }

    private static Namespace namespace(String id, Fields fields, String nameParameter) {
        if (!NameRule.NAMESPACE.allows(id)) {
            throw Fault.ILLEGAL_NAMESPACE.because(
                    "a namespace's id must be at most 64 letters, digits, '-' or '_', but is " + Refusal.quote(id));
        }
        String name = ConfigRequests.bounded(fields, nameParameter, MAX_NAME);
        if (name.isEmpty()) throw fields.lacking(nameParameter);
        if (name.chars().anyMatch(c -> NOT_IN_NAMES.indexOf(c) >= 0)) {
            throw Fault.ILLEGAL_NAMESPACE.because("a namespace's name may hold none of " + NOT_IN_NAMES);
        }
        return new Namespace(id, name, ConfigRequests.bounded(fields, "namespaceDesc", MAX_DESCRIPTION));
    }

    private static Refusal missing(String id) {
        return Fault.NO_SUCH_NAMESPACE.because("there is no namespace " + Refusal.quote(id));
    }

    private static Json.Writer members(Namespace namespace, ConfigIndex index) {
        Capacity.Scope scope = new Capacity.Scope(Capacity.Kind.NAMESPACE, namespace.id());
        return out -> {
            out.writeStringField("namespace", namespace.id());
            out.writeStringField("namespaceShowName", namespace.name());
            out.writeStringField("namespaceDesc", namespace.description());
            out.writeNumberField("quota", index.capacity(scope).quota());
            out.writeNumberField("configCount", index.usage(scope));
            out.writeNumberField("type", namespace.id().equals(Namespace.PUBLIC) ? 0 : 1);
            out.writeBooleanField("created", index.hasNamespace(namespace.id()));
        };
    }
}
