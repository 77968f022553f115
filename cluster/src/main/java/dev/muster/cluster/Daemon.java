package dev.muster.cluster;

/** For work that may be stuck on a peer or a disk, and must not keep a stopped node's process alive. */
public final class Daemon {
    private Daemon() {}

    /** Not started yet. */
    public static Thread thread(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        return thread;
    }
}
