package dev.muster.etcd.rpc;

/** Counts and times the answered calls of one method. Any thread. */
public interface Meter {
    /** The status is 200, 503 if the node could not serve, or 400 for any other failure. */
    void finished(long startedNanos, int status);
}
