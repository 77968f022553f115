package dev.muster.consensus.zab;

import java.util.ArrayDeque;
import java.util.Deque;

/** The writes that are not durable yet, and what waits for them. */
final class Writes {
    private record Waiter(long writes, Runnable action) {}

    private final Effects effects;
    private final Deque<Waiter> waiters = new ArrayDeque<>();
    private long begun;
    private long durable;

    Writes(Effects effects) {
        this.effects = effects;
    }

    void begin(Write write) {
        begun++;
        effects.write(write);
    }

    boolean areDurable() {
        return durable == begun;
    }

    /** Runs the action once all that was begun before is durable, which may be at once. */
    void then(Runnable action) {
        if (areDurable() && waiters.isEmpty()) action.run();
        else waiters.add(new Waiter(begun, action));
    }

    void finished(int count) {
        durable += count;
        while (!waiters.isEmpty() && waiters.element().writes() <= durable)
            waiters.remove().action().run();
    }
}
