package dev.muster.nacos.grpc;

import static dev.muster.access.Action.READ;
import static dev.muster.access.Action.WRITE;

import com.google.protobuf.ByteString;
import dev.muster.access.Caller;
import dev.muster.nacos.wire.ClientInfo;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Fields;
import dev.muster.nacos.wire.Guard;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.NameRule;
import dev.muster.nacos.wire.NamingBackend;
import dev.muster.nacos.wire.NamingRequests;
import dev.muster.nacos.wire.Page;
import dev.muster.nacos.wire.Resources;
import dev.muster.nacos.wire.Results;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.nacos.wire.ServiceLists.NameStyle;
import dev.muster.naming.Client;
import dev.muster.naming.ConnectionInstances;
import dev.muster.naming.Instance;
import dev.muster.naming.ServiceName;
import dev.muster.naming.Subscriptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The naming requests. */
final class NamingCalls {
    private static final String REGISTER = "registerInstance";
    private static final String DEREGISTER = "deregisterInstance";
    private static final String BATCH_REGISTER = "batchRegisterInstance";

    private final NamingBackend backend;
    private final ServiceLists lists;

    NamingCalls(NamingBackend backend) {
        this.backend = backend;
        this.lists = backend.lists();
    }

    List<RequestType> types() {
        Guard<Fields> read = Guard.client(READ, request -> Resources.of(service(request)));
        Guard<Fields> write = Guard.client(WRITE, request -> Resources.of(service(request)));
        return List.of(
                RequestType.of("Instance", write, this::ephemeral),
                RequestType.of("BatchInstance", write, this::batch),
                new RequestType(
                        "PersistentInstanceRequest",
                        "InstanceResponse",
                        write,
                        (session, request, reply) -> persistent(request, reply)),
                new RequestType(
                        "ServiceQueryRequest",
                        "QueryServiceResponse",
                        read,
                        (session, request, reply) -> query(request, reply)),
                RequestType.of("SubscribeService", read, this::subscribe),
                RequestType.of("ServiceList", Guard.anyClient(READ), this::listServices));
    }

    /** A connection holds one registration in each service, and deregistering ends it whatever address is given. */
    private void ephemeral(Session session, Fields request, Reply reply) {
        ServiceName service = service(request);
        Fields instance = request.object("instance");
        if (isRegister(request)) instances(session).register(service, List.of(ephemeralInstance(instance)));
        else instances(session).deregister(service, instance.has("ip") ? ephemeralInstance(instance) : null);
        reply.ok(echoType(request));
    }

    private void batch(Session session, Fields request, Reply reply) {
        if (!request.text("type").equals(BATCH_REGISTER))
            throw Fields.invalid("type", BATCH_REGISTER, request.text("type"));
        instances(session)
                .register(
                        service(request),
                        request.objects("instances").stream()
                                .map(NamingCalls::ephemeralInstance)
                                .toList());
        reply.ok(echoType(request));
    }

    private void persistent(Fields request, Reply reply) {
        ServiceName service = service(request);
        Fields instance = request.object("instance");
        reply.okAfter(
                isRegister(request)
                        ? backend.register(service, NamingRequests.instance(instance, false))
                        : backend.deregister(service, NamingRequests.endpoint(instance), false),
                echoType(request));
    }

    private void query(Fields request, Reply reply) {
        ServiceLists.View view =
                NamingRequests.view(service(request), request, "cluster", request.bool("healthyOnly", false));
        reply.okWithList(lists.forReply(view, NameStyle.BARE));
    }

    private void subscribe(Session session, Fields request, Reply reply) {
        ServiceName service = service(request);
        ServiceLists.View view = NamingRequests.view(service, request, "clusters", false);
        if (request.bool("subscribe", false)) {
            Subscriptions subscriptions = backend.naming().subscriptions();
            Supplier<ByteString> serviceInfo = lists.forPushes(view, NameStyle.BARE);
            Pushes.Topic topic = session.watch(view, id -> notification(id, serviceInfo.get()), wakeup -> {
                subscriptions.subscribe(service, wakeup, instances(session).client());
                return () -> subscriptions.unsubscribe(service, wakeup);
            });
            // A client that subscribes again after reconnecting ignores the reply, and relies on a push.
            session.pushAfter(backend.naming().unsettledMs(service), topic);
        } else {
            session.unwatch(view);
        }
        reply.okWithList(lists.forReply(view, NameStyle.BARE));
    }

    private static Message notification(long id, ByteString serviceInfo) {
        return new Message(
                "NotifySubscriberRequest", Json.object(out -> Message.pushHead(out, id), "serviceInfo", serviceInfo));
    }

    private void listServices(Session session, Fields request, Reply reply) {
        Page page = Page.of(request, Integer.MAX_VALUE);
        Caller caller = session.caller();
        // Gateways ask for all names at once, so the reply too is written away from the event loop.
        CompletableFuture<ByteString> listed = backend.namesWalker().walk(() -> {
            List<String> names =
                    backend.names(caller, NameRule.namespace(request, "namespace"), NamingRequests.group(request));
            return Json.object(out -> {
                Results.succeeded(out);
                out.writeNumberField("count", names.size());
                Json.field(out, "serviceNames", page.cut(names));
            });
        });
        reply.after(listed, reply::send);
    }

    /** A connection becomes one of naming's clients when it first registers or subscribes. */
    private static ConnectionInstances instances(Session session) {
        ConnectionInstances instances = session.instances();
        if (instances.client() == null) {
            ClientInfo info = session.client();
            instances.identify(
                    new Client(info.connectionId(), Client.Kind.CONNECTION, info.ip(), 0, info.app(), info.version()));
        }
        return instances;
    }

    private static ServiceName service(Fields request) {
        return NamingRequests.service(request, "namespace");
    }

    private static Instance ephemeralInstance(Fields instance) {
        if (!instance.bool("ephemeral", true)) {
            throw Fault.INVALID.because(
                    "a persistent instance must be registered alone, by a PersistentInstanceRequest");
        }
        return NamingRequests.instance(instance, true);
    }

    private static boolean isRegister(Fields request) {
        return switch (request.required("type")) {
            case REGISTER -> true;
            case DEREGISTER -> false;
            default -> throw Fields.invalid("type", REGISTER + " or " + DEREGISTER, request.text("type"));
        };
    }

    private static Json.Writer echoType(Fields request) {
        return out -> out.writeStringField("type", request.text("type"));
    }
}
