package dev.muster.acceptance.cluster;

import static dev.muster.acceptance.harness.Await.eventually;
import static dev.muster.acceptance.sdk.Clients.instance;
import static dev.muster.acceptance.sdk.Clients.ports;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.nacos.api.exception.NacosException;
import com.alibaba.nacos.api.naming.NamingService;
import com.alibaba.nacos.api.naming.listener.NamingEvent;
import com.alibaba.nacos.api.naming.pojo.Instance;
import com.alibaba.nacos.api.naming.pojo.ServiceInfo;
import com.alibaba.nacos.api.naming.remote.request.NotifySubscriberRequest;
import com.alibaba.nacos.client.naming.remote.gprc.redo.NamingGrpcRedoService;
import com.alibaba.nacos.common.remote.client.RpcClient;
import com.alibaba.nacos.common.remote.client.ServerRequestHandler;
import dev.muster.acceptance.harness.Node;
import java.lang.reflect.Field;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

/**
 * The SDK's naming client, with a view of its connection. The SDK's API hides which node it talks to, and drops pushes
 * that change nothing, so this reads its private fields. They are those of the version in the pom.
 */
final class NamingClient {
    private final NamingService sdk;
    private final RpcClient connection;
    private final NamingGrpcRedoService redo;
    private final List<NotifySubscriberRequest> pushes = new CopyOnWriteArrayList<>();
    private final List<List<Instance>> events = new CopyOnWriteArrayList<>();

    NamingClient(NamingService sdk) throws ReflectiveOperationException {
        this.sdk = sdk;
        Object proxy = read(read(sdk, "clientProxy"), "grpcClientProxy");
        connection = (RpcClient) read(proxy, "rpcClient");
        redo = (NamingGrpcRedoService) read(proxy, "redoService");
        tapPushes();
    }

    @SuppressWarnings("unchecked")
    private void tapPushes() throws ReflectiveOperationException {
        Field field = RpcClient.class.getDeclaredField("serverRequestHandlers");
        field.setAccessible(true);
        var handlers = new CopyOnWriteArrayList<>((List<ServerRequestHandler>) field.get(connection));
        handlers.add(0, (request, from) -> {
            if (request instanceof NotifySubscriberRequest push) {
                pushes.add(push);
            }
            // The SDK's own handler comes next.
            return null;
        });
        field.set(connection, handlers);
    }

    private static Object read(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }

    NamingService sdk() {
        return sdk;
    }

    void register(String service, int port) throws NacosException {
        register(service, port, 1);
    }

    void register(String service, int port, double weight) throws NacosException {
        Instance instance = instance(port);
        instance.setWeight(weight);
        sdk.registerInstance(service, instance);
    }

    void deregister(String service, int port) throws NacosException {
        sdk.deregisterInstance(service, instance(port));
    }

    void registerPersistent(String service, int port) throws NacosException {
        Instance instance = instance(port);
        instance.setEphemeral(false);
        sdk.registerInstance(service, instance);
    }

    /** Asks the node, not the SDK's cache. */
    List<Integer> query(String service) throws NacosException {
        return ports(sdk.getAllInstances(service, false));
    }

    /** A client subscribes to one service at most. */
    NamingClient subscribe(String service) throws NacosException {
        sdk.subscribe(service, event -> events.add(((NamingEvent) event).getInstances()));
        return this;
    }

    /** Waits until the listener's latest list has just these ports. */
    void awaitEvent(Integer... expected) {
        eventually(() -> assertThat(ports(events.get(events.size() - 1))).containsExactly(expected));
    }

    /** What came over the wire. A push that is sent again for want of an acknowledgement counts once. */
    List<ServiceInfo> pushes() {
        Set<String> seen = new HashSet<>();
        return pushes.stream()
                .filter(push -> seen.add(
                        push.getRequestId() + " " + push.getServiceInfo().getLastRefTime()))
                .map(NotifySubscriberRequest::getServiceInfo)
                .toList();
    }

    /** Every list that was pushed or given to the listener, in no order. */
    List<List<Instance>> everythingHeard() {
        return Stream.concat(events.stream(), pushes().stream().map(ServiceInfo::getHosts))
                .toList();
    }

    boolean isOn(Node node) {
        return connection.isRunning()
                && connection.getCurrentServer().getServerIp().equals(node.host());
    }

    /** The SDK starts on a random node, and takes the next in its list each time that it is told to switch. */
    void moveTo(Node node) {
        while (!isOn(node)) {
            var before = connection.getCurrentServer();
            connection.switchServerAsync();
            eventually(() -> assertThat(connection.isRunning() && !before.equals(connection.getCurrentServer()))
                    .isTrue());
        }
    }

    void awaitLeaving(Node node) {
        eventually(() -> assertThat(connection.isRunning() && !isOn(node))
                .as("is on a node other than %s", node)
                .isTrue());
    }

    /** Waits until the SDK has repeated its registrations and subscriptions on its present connection. */
    void awaitRedone() {
        eventually(() -> {
            assertThat(redo.isConnected()).isTrue();
            assertThat(redo.findInstanceRedoData()).isEmpty();
            assertThat(redo.findSubscriberRedoData()).isEmpty();
        });
    }
}
