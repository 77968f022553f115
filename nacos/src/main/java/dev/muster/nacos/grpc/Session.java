package dev.muster.nacos.grpc;

import static java.util.Objects.requireNonNull;

import dev.muster.access.Caller;
import dev.muster.nacos.wire.ClientInfo;
import dev.muster.nacos.wire.Fault;
import dev.muster.nacos.wire.Wakeup;
import dev.muster.naming.ConnectionInstances;
import io.vertx.core.Context;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** What one client has on the server, from its set-up message until its push stream ends. */
final class Session {
    private static final int MAX_WATCHES = 100_000;

    private record Watch(Pushes.Topic topic, Runnable detach) {}

    private final Context context;
    private final ClientInfo client;
    private final ConnectionInstances instances;
    private final Pushes pushes;
    private final Map<Object, Watch> watches = new HashMap<>();
    private final List<Runnable> endings = new ArrayList<>();
    private @Nullable Caller caller;

    Session(Context context, ClientInfo client, ConnectionInstances instances, Pushes pushes) {
        this.context = context;
        this.client = client;
        this.instances = instances;
        this.pushes = pushes;
    }

    String clientIp() {
        return client.ip();
    }

    ClientInfo client() {
        return client;
    }

    /** Who sent the request that is being served. Each request carries its own token. */
    Caller caller() {
        return requireNonNull(caller);
    }

    void calledBy(Caller latest) {
        caller = latest;
    }

    ConnectionInstances instances() {
        return instances;
    }

    Pushes pushes() {
        return pushes;
    }

    /**
     * Pushes {@code render}'s message whenever something changes, unless the client watches {@code subject} already.
     *
     * @param attach joins the wakeup to the source of changes, and returns what undoes that
     */
    Pushes.Topic watch(Object subject, LongFunction<Message> render, Function<Wakeup, Runnable> attach) {
        return watch(subject, render, () -> true, attach);
    }

    /** The same, but a change is pushed only if {@code due} says so when the news reaches the event loop. */
    Pushes.Topic watch(
            Object subject, LongFunction<Message> render, BooleanSupplier due, Function<Wakeup, Runnable> attach) {
        if (watches.size() >= MAX_WATCHES && !watches.containsKey(subject)) {
            throw Fault.INVALID.because("a connection may watch at most " + MAX_WATCHES + " services and configs");
        }
        return watches.computeIfAbsent(subject, same -> {
                    Pushes.Topic topic = pushes.topic(render);
                    Runnable push = () -> {
                        if (due.getAsBoolean()) topic.changed();
                    };
                    return new Watch(topic, attach.apply(new Wakeup(context, push)));
                })
                .topic;
    }

    /** Pushes soon, and so after the reply that is being written. */
    void pushAfter(long delayMs, Pushes.Topic topic) {
        if (delayMs == 0) context.runOnContext(now -> topic.changed());
        else context.owner().setTimer(delayMs, timer -> topic.changed());
    }

    void unwatch(Object subject) {
        Watch watch = watches.remove(subject);
        if (watch == null) return;
        watch.topic.cancel();
        watch.detach.run();
    }

    /** Runs once, when the watches are next dropped. */
    void whenUnwatched(Runnable ending) {
        endings.add(ending);
    }

    void unwatchAll() {
        endings.forEach(Runnable::run);
        endings.clear();
        List.copyOf(watches.keySet()).forEach(this::unwatch);
    }
}
