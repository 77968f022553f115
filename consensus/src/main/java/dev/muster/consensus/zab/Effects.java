package dev.muster.consensus.zab;

import dev.muster.consensus.zab.wire.Packet;

/** What the protocol asks of the world. No call may block, or call the node before it returns. */
interface Effects {
    /** Entries that a follower needs and that are no longer in memory. */
    record Read(String follower, long session, long firstIndex, long lastIndex) {}

    /** A packet may be lost or late, but never arrives twice. */
    void send(String to, Packet packet);

    /** Answered by {@link ZabNode#written}. */
    void write(Write write);

    /** Answered by {@link ZabNode#loaded}. */
    void read(Read read);
}
