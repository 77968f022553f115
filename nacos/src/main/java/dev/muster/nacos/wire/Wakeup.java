package dev.muster.nacos.wire;

import dev.muster.config.ConfigListeners;
import dev.muster.naming.Subscriptions;
import io.vertx.core.Context;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;

/** Brings news of a change to an event loop. Changes that arrive before the task has run share that one run. */
public final class Wakeup implements Subscriptions.Subscriber, ConfigListeners.Listener {
    private final Context context;
    private final Runnable task;
    private final AtomicBoolean queued = new AtomicBoolean();

    public Wakeup(Context context, Runnable task) {
        this.context = context;
        this.task = task;
    }

    /** Calls one of the two on {@code context}, which is the caller's: now if the future is done, else when it is. */
    @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are handled.
    public static <T> void whenDone(
            Context context, CompletableFuture<T> future, Consumer<? super T> success, Consumer<Throwable> failure) {
        Runnable finish = () -> {
            try {
                success.accept(future.join());
            } catch (RuntimeException e) {
                failure.accept(e);
            }
        };
        if (future.isDone()) finish.run();
        else future.whenComplete((value, error) -> context.runOnContext(now -> finish.run()));
    }

    @Override
    public void changed() {
        if (!queued.compareAndSet(false, true)) return;
        context.runOnContext(now -> {
            queued.set(false);
            task.run();
        });
    }
}
