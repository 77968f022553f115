package dev.muster.zookeeper.port;

import dev.muster.cluster.PeerSecret;
import dev.muster.consensus.CoordinationLog;
import dev.muster.zookeeper.session.Roster;
import dev.muster.zookeeper.tree.TreeMachine;
import java.net.InetAddress;
import java.security.SecureRandom;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the event loops of the ports have in common. Any thread. */
final class Shared {
    private static final Logger logger = LoggerFactory.getLogger(ZooKeeperServer.class);
    private static final long WARNING_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(10);
    /** Half of what the log lets wait, so that clients are slowed down before it refuses them. */
    private static final long REQUEST_BYTES = 32 << 20;

    final PortOptions options;
    final LongSupplier quotaBytes;
    final CoordinationLog log;
    final TreeMachine machine;
    final Roster roster;
    final PeerSecret secret;
    final SecureRandom random = new SecureRandom();
    final List<Loop> loops = new CopyOnWriteArrayList<>();
    final Budget requests =
            new Budget(Math.min(REQUEST_BYTES, Runtime.getRuntime().maxMemory() / 16));
    final Budget largeReplies = new Budget(Runtime.getRuntime().maxMemory() / 8);
    final Budget backlog = new Budget(Runtime.getRuntime().maxMemory() / 8);
    final Budget watches = new Budget(Runtime.getRuntime().maxMemory() / 8);

    private final AtomicLong nextWarningNanos = new AtomicLong(System.nanoTime());
    // Guarded by this.
    private final Map<InetAddress, Integer> byAddress = new HashMap<>();
    private int connections;

    Shared(
            PortOptions options,
            LongSupplier quotaBytes,
            CoordinationLog log,
            TreeMachine machine,
            Roster roster,
            PeerSecret secret) {
        this.options = options;
        this.quotaBytes = quotaBytes;
        this.log = log;
        this.machine = machine;
        this.roster = roster;
        this.secret = secret;
    }

    /** Counts a new connection, unless it is one too many. */
    synchronized boolean admit(InetAddress client) {
        if (connections >= options.maxConnections()) {
            warn("New ZooKeeper connections are refused at " + connections + "; see muster.connections.max");
            return false;
        }
        if (options.maxPerAddress() > 0 && byAddress.getOrDefault(client, 0) >= options.maxPerAddress()) {
            warn("New connections from " + client.getHostAddress() + " are refused at " + options.maxPerAddress()
                    + "; see muster.zookeeper.max-connections-per-address");
            return false;
        }
        byAddress.merge(client, 1, Integer::sum);
        connections++;
        return true;
    }

    synchronized void leave(InetAddress client) {
        byAddress.computeIfPresent(client, (address, count) -> count == 1 ? null : count - 1);
        connections--;
    }

    /** The protocol has no place for a reason, so the operator is told; but clients cannot flood the log. */
    void warn(String text) {
        long now = System.nanoTime();
        long next = nextWarningNanos.get();
        if (now - next >= 0 && nextWarningNanos.compareAndSet(next, now + WARNING_INTERVAL_NANOS))
            logger.warn("{}", text);
    }
}
