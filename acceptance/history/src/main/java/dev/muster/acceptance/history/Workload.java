package dev.muster.acceptance.history;

import java.util.List;

/** Clients of one protocol that run from their creation on, and can judge what they saw. One thread controls it. */
public interface Workload extends AutoCloseable {
    long acknowledgedWrites();

    /**
     * On a cluster that is whole: waits until every kind of call has succeeded often enough for a pass to mean
     * something, ends the calls, and lets the watchers catch up.
     */
    void stop();

    /** After {@link #stop}: reads everything from every node, and checks all that was seen. It can be repeated later. */
    List<Finding> check();

    List<? extends Operation<?, ?>> operations();

    /** Ends the clients, and throws what any of them has thrown. */
    @Override
    void close();
}
