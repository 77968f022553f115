package dev.muster.consensus.group;

import dev.muster.cluster.Lane;

/** The transport's channels that belong to the log, which has 0 to 31. A number never changes its meaning. */
public enum Channel {
    RAFT(0),
    COMMITTED(1),
    FORWARD(2),
    FORWARD_REJECTED(3),
    SNAPSHOT_CHUNK(4),
    INTRODUCTION(5),
    RENEW_LEASE(6),
    APPLIED(7),
    AWAIT_EVERYWHERE(8),
    CHANGE(9),
    STANDING(10),
    ASK_LEADER(11),
    ZAB(12);

    final int number;

    Channel(int number) {
        this.number = number;
    }

    Lane lane() {
        return this == SNAPSHOT_CHUNK ? Lane.BULK : Lane.CONTROL;
    }
}
