package dev.muster.nacos.http.naming;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.grpc.Buffers;
import dev.muster.nacos.wire.Json;
import dev.muster.nacos.wire.Refusal;
import dev.muster.nacos.wire.ServiceLists;
import dev.muster.nacos.wire.Wakeup;
import dev.muster.naming.Client;
import dev.muster.naming.Naming;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import io.vertx.core.datagram.DatagramPacket;
import io.vertx.core.datagram.DatagramSocket;
import io.vertx.core.datagram.DatagramSocketOptions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Pushes instance lists to the 1.x clients that gave a UDP port when they asked. A push is repeated once if it is not
 * acknowledged; after that the client's own polling heals it. Datagrams go to the address that the query came from,
 * never to one that the query names, so that nobody can aim the server at a third party.
 */
public final class UdpPushes extends VerticleBase {
    private static final int MAX_SUBSCRIPTIONS = 200_000;
    private static final long RESEND_MS = 3_000;
    /** Clients ask again every 10 s. */
    private static final long EXPIRY_MS = 60_000;

    private record Target(ServiceLists.View view, String localIp, String ip, int port) {}

    /** An acknowledgement comes from where the datagram went. */
    private record Push(long id, String ip, int port) {}

    private final class Subscription {
        final Target target;
        final Wakeup wakeup = new Wakeup(context, () -> push(this, true));
        volatile long askedMs = naming.runningMs();

        @Nullable
        Push awaited;

        long pushedMs;

        Subscription(Target target) {
            this.target = target;
        }
    }

    private final Naming naming;
    private final Datagrams datagrams;
    private final Map<Target, Subscription> subscriptions = new ConcurrentHashMap<>();
    private final Map<Push, Subscription> unacknowledged = new HashMap<>();
    private final Map<String, Future<DatagramSocket>> socketsByLocalIp = new HashMap<>();

    public UdpPushes(Naming naming, ServiceLists lists) {
        this.naming = naming;
        this.datagrams = new Datagrams(naming, lists);
    }

    @Override
    public Future<?> start() {
        vertx.setPeriodic(1000, timer -> sweep());
        return Future.succeededFuture();
    }

    /** Any thread. Past the limit, further clients are left to their polling. */
    void subscribe(ServiceLists.View asked, String localIp, Client client) {
        ServiceLists.View view = new ServiceLists.View(asked.service(), asked.clusters(), false);
        subscriptions.compute(new Target(view, localIp, client.ip(), client.port()), (target, known) -> {
            if (known != null) {
                known.askedMs = naming.runningMs();
                return known;
            }
            if (subscriptions.size() >= MAX_SUBSCRIPTIONS) return null;
            Subscription added = new Subscription(target);
            naming.subscriptions().subscribe(view.service(), added.wakeup, client);
            return added;
        });
    }

    private void sweep() {
        datagrams.sweep();
        long now = naming.runningMs();
        for (Subscription overdue : List.copyOf(unacknowledged.values())) {
            if (now - overdue.pushedMs >= RESEND_MS) push(overdue, false);
        }
        subscriptions.forEach((target, subscription) -> {
            if (now - subscription.askedMs >= EXPIRY_MS && subscriptions.remove(target, subscription)) {
                naming.subscriptions().unsubscribe(target.view.service(), subscription.wakeup);
            }
        });
    }

    private void push(Subscription subscription, boolean first) {
        unacknowledged.remove(subscription.awaited);
        Target target = subscription.target;
        Datagrams.Datagram datagram = datagrams.of(target.view);
        if (datagram == null) return;
        if (first) {
            subscription.awaited = new Push(datagram.id(), target.ip, target.port);
            subscription.pushedMs = naming.runningMs();
            unacknowledged.put(subscription.awaited, subscription);
        }
        socketsByLocalIp
                .computeIfAbsent(target.localIp, this::open)
                .onSuccess(socket -> socket.send(Buffers.of(datagram.bytes()), target.port, target.ip));
    }

    private Future<DatagramSocket> open(String localIp) {
        return vertx.createDatagramSocket(new DatagramSocketOptions().setIpV6(localIp.contains(":")))
                .handler(this::acknowledge)
                .listen(0, localIp);
    }

    private void acknowledge(DatagramPacket packet) {
        long id;
        try {
            id = Json.parse(packet.data().toString(UTF_8).trim().getBytes(UTF_8), "the ack")
                    .whole("lastRefTime", 0, Long.MAX_VALUE);
        } catch (Refusal stray) {
            return;
        }
        unacknowledged.remove(
                new Push(id, packet.sender().hostAddress(), packet.sender().port()));
    }
}
