package dev.muster.etcd.rpc;

import dev.muster.consensus.Outcome;
import dev.muster.etcd.store.EtcdError;
import dev.muster.etcd.store.Store;
import io.netty.channel.EventLoop;
import io.vertx.core.Context;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.internal.ContextInternal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** One event loop's link to the store. What comes back from the log reaches the loop in one hop for each batch. */
public final class Loop {
    private static final int TASKS_PER_TURN = 1024;

    private final Context context;
    private final Store store;
    private final Headers headers;
    private final Workers workers;
    private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
    private final AtomicBoolean scheduled = new AtomicBoolean();
    private final Set<Rpc> lasting = new HashSet<>();
    private final Map<HttpConnection, Long> unread = new HashMap<>();
    private final long maxUnreadBytes = Runtime.getRuntime().maxMemory() / 16;
    private List<Consumer<Outcome<Long>>> reads = new ArrayList<>();

    public Loop(Context context, Store store, Headers headers, Workers workers) {
        this.context = context;
        this.store = store;
        this.headers = headers;
        this.workers = workers;
    }

    public Vertx vertx() {
        return context.owner();
    }

    public Store store() {
        return store;
    }

    public Headers headers() {
        return headers;
    }

    Workers workers() {
        return workers;
    }

    /** Counts a response against its connection until it is sent. Throws if that client leaves too much unread. */
    void sending(HttpConnection connection, long bytes) {
        if (unread.getOrDefault(connection, 0L) > maxUnreadBytes) throw EtcdError.TOO_MANY_REQUESTS.exception();
        unread.merge(connection, bytes, Long::sum);
    }

    void sent(HttpConnection connection, long bytes) {
        unread.computeIfPresent(connection, (same, held) -> held == bytes ? null : held - bytes);
    }

    /** The calls that go on until their client ends them. */
    public Set<Rpc> lasting() {
        return lasting;
    }

    /** Any thread. The task runs later, never inside this call. */
    public void execute(Runnable task) {
        tasks.add(task);
        schedule();
    }

    /** Any thread. For long work: the loop sees to its sockets between two such tasks, if the first asks for the second. */
    public void later(Runnable task) {
        if (nettyLoop().inEventLoop()) {
            var unused = nettyLoop().schedule(() -> execute(task), 0, TimeUnit.NANOSECONDS);
        } else {
            execute(task);
        }
    }

    private EventLoop nettyLoop() {
        return ((ContextInternal) context).nettyEventLoop();
    }

    /** The reads of one turn share a barrier, which begins after the last of them has arrived. */
    public void catchUp(Consumer<Outcome<Long>> read) {
        if (reads.isEmpty()) execute(this::askForReads);
        reads.add(read);
    }

    private void askForReads() {
        List<Consumer<Outcome<Long>>> waiting = reads;
        reads = new ArrayList<>();
        var unused = store.log()
                .catchUp()
                .thenAccept(outcome -> execute(() -> waiting.forEach(read -> read.accept(outcome))));
    }

    private void schedule() {
        if (!scheduled.get() && scheduled.compareAndSet(false, true)) context.runOnContext(turn -> drain());
    }

    private void drain() {
        try {
            Runnable task;
            for (int done = 0; done < TASKS_PER_TURN && (task = tasks.poll()) != null; done++) task.run();
        } finally {
            scheduled.set(false);
            if (!tasks.isEmpty()) schedule();
        }
    }
}
