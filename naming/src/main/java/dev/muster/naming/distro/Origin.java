package dev.muster.naming.distro;

/** One run of a node, as the owner of registrations. */
final class Origin {
    final long node;
    final long run;
    /** For each shard, the sum of the hashes of the registrations that are not released. */
    final long[] hashes = new long[Shards.COUNT];

    int registrations;
    /** When its registrations go; never while the run is heard from. */
    volatile long heldUntilMs = ScanSchedule.NEVER;
    /** It is sending its clients to other nodes. */
    volatile boolean draining;
    /** The run itself has spoken to this node, so what others say of it is second-hand. */
    boolean met;
    /** The repair in progress or last made. A registration that it did not mention no longer exists. */
    int repair;

    Origin(long node, long run) {
        this.node = node;
        this.run = run;
    }

    boolean isLive() {
        return heldUntilMs == ScanSchedule.NEVER;
    }
}
