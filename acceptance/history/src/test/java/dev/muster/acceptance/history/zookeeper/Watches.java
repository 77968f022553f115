package dev.muster.acceptance.history.zookeeper;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.Sequences;
import java.util.ArrayList;
import java.util.List;
import org.apache.zookeeper.AddWatchMode;
import org.apache.zookeeper.KeeperException.Code;
import org.apache.zookeeper.WatchedEvent;
import org.apache.zookeeper.Watcher;
import org.apache.zookeeper.Watcher.Event.EventType;
import org.apache.zookeeper.Watcher.Event.KeeperState;
import org.apache.zookeeper.ZooKeeper;

/**
 * One session's watches on a znode that only gains sequential children. A persistent watch must tell of each in turn for
 * as long as a connection lasts. A one-time watch, set again whenever it fires, must not miss the last of them even
 * across connections.
 */
final class Watches {
    private final ZooKeeper client;
    private final String parent;
    private final Watcher oneTime = this::fired;
    /** The children's numbers, in one list for each connection. */
    private final List<List<Long>> told = new ArrayList<>(List.of(new ArrayList<>()));

    private final List<Long> counts = new ArrayList<>();

    Watches(ZooKeeper client, String parent) {
        this.client = client;
        this.parent = parent;
        eventually(() -> client.addWatch(parent, this::heard, AddWatchMode.PERSISTENT_RECURSIVE));
        count();
    }

    private synchronized void heard(WatchedEvent event) {
        if (event.getState() == KeeperState.Disconnected) told.add(new ArrayList<>());
        if (event.getType() == EventType.NodeCreated) {
            String path = event.getPath();
            told.get(told.size() - 1).add(Long.valueOf(path.substring(path.lastIndexOf('-') + 1)));
        }
    }

    private void fired(WatchedEvent event) {
        if (event.getType() == EventType.NodeChildrenChanged) count();
    }

    /** Only an event or a lost request leads here again, so a lost event leaves the count behind. */
    private void count() {
        client.getChildren(
                parent,
                oneTime,
                (code, path, context, children) -> {
                    if (code == Code.OK.intValue()) counted(children.size());
                    if (code == Code.CONNECTIONLOSS.intValue()) count();
                },
                null);
    }

    private synchronized void counted(long children) {
        counts.add(children);
    }

    synchronized void assertHasCounted(long children) {
        assertThat(counts.get(counts.size() - 1))
                .as("children last seen by %s", this)
                .isEqualTo(children);
    }

    synchronized void assertWasToldOf(long child) {
        assertThat(told.get(told.size() - 1)).as("events of %s", this).endsWith(child);
    }

    synchronized List<Finding> check() {
        List<Finding> findings = new ArrayList<>(Sequences.neverBack("the counts of " + this, counts));
        told.forEach(connection -> findings.addAll(Sequences.gapless("the events of " + this, connection)));
        findings.addAll(Sequences.neverBack(
                "the connections of " + this,
                told.stream().flatMap(List::stream).toList()));
        return findings;
    }

    @Override
    public String toString() {
        return "session " + Long.toHexString(client.getSessionId());
    }
}
