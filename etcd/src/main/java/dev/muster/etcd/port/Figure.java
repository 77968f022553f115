package dev.muster.etcd.port;

import dev.muster.consensus.CoordinationLog;
import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.State;
import dev.muster.etcd.store.Store;
import java.util.List;

/** One gauge of the store. It has etcd's name where etcd has one, so that dashboards find it. */
public record Figure(String name, String help, long value) {
    /** Any thread; takes constant time. */
    public static List<Figure> of(Store store, long watchers) {
        State state = store.state();
        KeySpace space = state.space();
        CoordinationLog.Leadership leadership = store.log().leadership();
        return List.of(
                new Figure(
                        "etcd_server_has_leader",
                        "Whether this node knows a leader.",
                        leadership.leader() != null ? 1 : 0),
                new Figure("etcd_server_is_leader", "Whether this node leads.", leadership.leading() ? 1 : 0),
                new Figure(
                        "etcd_server_quota_backend_bytes",
                        "The quota of keys, leases and history.",
                        store.quotaBytes()),
                new Figure("etcd_mvcc_db_total_size_in_bytes", "What counts toward the quota.", space.bytes()),
                new Figure(
                        "etcd_mvcc_db_total_size_in_use_in_bytes",
                        "The same, since no space is unused.",
                        space.bytes()),
                new Figure(
                        "etcd_debugging_mvcc_keys_total",
                        "Keys that exist.",
                        space.live().size()),
                new Figure("etcd_debugging_mvcc_current_revision", "The latest revision.", space.revision()),
                new Figure(
                        "etcd_debugging_mvcc_compact_revision",
                        "The revision of the last compaction.",
                        Math.max(0, space.compacted())),
                new Figure("etcd_debugging_mvcc_watcher_total", "Watchers on this node.", watchers),
                new Figure(
                        "muster_etcd_history_bytes",
                        "What a compaction of everything would free.",
                        space.history().bytes()),
                new Figure(
                        "muster_etcd_leases",
                        "Leases that exist.",
                        space.leases().size()),
                new Figure(
                        "muster_etcd_no_space",
                        "Whether the alarm NOSPACE is on.",
                        state.alarm() != State.Alarm.NONE ? 1 : 0));
    }
}
