package dev.muster.consensus.zab;

import dev.muster.consensus.zab.wire.Ballot;
import dev.muster.consensus.zab.wire.Packet;

/** What a node is doing: {@link Looking}, {@link Following} or {@link Leading}. A role that was left is called no more. */
sealed interface Role permits Looking, Following, Leading {
    void begin();

    void ballot(String from, Ballot ballot);

    /** Returns whether the packet is of a session that this role has. */
    boolean receive(String from, Packet packet);

    void tick();

    /** More writes are durable. */
    void written();

    /** The node's process has ended. */
    void lost(String id);
}
