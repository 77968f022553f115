package dev.muster.server.metrics;

import dev.muster.etcd.store.EtcdMachine;
import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.State;
import dev.muster.etcd.store.Store;
import dev.muster.nacos.wire.Metrics;

/** What etcd's store holds. Its quota is shown without the history, which gives way by itself. */
public record EtcdMetrics(Store store, long watchers) implements Metrics.Source {
    @Override
    public void report(Metrics.Sheet sheet) {
        State state = store.state();
        KeySpace space = state.space();
        sheet.gauge("muster_etcd_keys", "etcd keys that exist.", space.live().size());
        sheet.gauge(
                "muster_etcd_leases", "etcd leases that exist.", space.leases().size());
        sheet.gauge("muster_etcd_watchers", "etcd watchers on this node.", (double) watchers);
        sheet.gauge("muster_etcd_revision", "The latest revision.", (double) space.revision());
        sheet.gauge("muster_etcd_compact_revision", "The revision of the last compaction.", (double)
                Math.max(0, space.compacted()));
        sheet.gauge("muster_etcd_history_bytes", "What compacting everything would free.", (double)
                space.history().bytes());
        sheet.flag("muster_etcd_no_space", "Whether the alarm NOSPACE is on.", state.alarm() != State.Alarm.NONE);
        sheet.quota("etcd", space.keptBytes(), EtcdMachine.roomForKeys(store.quotaBytes()));
    }
}
