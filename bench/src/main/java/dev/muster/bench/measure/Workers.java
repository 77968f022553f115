package dev.muster.bench.measure;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Threads that each repeat a blocking step until closed. */
public final class Workers implements AutoCloseable {
    private final List<FutureTask<Boolean>> tasks;
    private volatile boolean running = true;

    /** The work of one thread. */
    @FunctionalInterface
    public interface Task<T> {
        T run(int worker) throws Exception;
    }

    /** An exception from a step ends its thread and is thrown by {@link #close}. */
    public Workers(int count, Task<?> step) {
        tasks = start(count, worker -> {
            while (running) {
                step.run(worker);
            }
            return true;
        });
    }

    /** Runs the task once on each of {@code count} threads, and waits for them all. */
    public static <T> List<T> once(int count, Task<T> task) {
        return join(start(count, task));
    }

    /** Waits for the steps under way. */
    @Override
    public void close() {
        running = false;
        join(tasks);
    }

    private static <T> List<FutureTask<T>> start(int count, Task<T> task) {
        List<FutureTask<T>> started = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int worker = i;
            Callable<T> work = () -> task.run(worker);
            var future = new FutureTask<>(work);
            new Thread(future, "load-" + worker).start();
            started.add(future);
        }
        return started;
    }

    private static <T> List<T> join(List<FutureTask<T>> started) {
        List<T> results = new ArrayList<>();
        for (FutureTask<T> task : started) {
            try {
                results.add(task.get());
            } catch (ExecutionException e) {
                throw new IllegalStateException(String.valueOf(e.getCause()), e);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
            }
        }
        return results;
    }
}
