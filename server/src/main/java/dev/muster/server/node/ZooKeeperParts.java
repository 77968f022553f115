package dev.muster.server.node;

import dev.muster.consensus.LogNode;
import dev.muster.consensus.StateMachine;
import dev.muster.nacos.wire.Backend;
import dev.muster.server.admin.Version;
import dev.muster.server.metrics.ZooKeeperMetrics;
import dev.muster.server.settings.ZooKeeperSettings;
import dev.muster.zookeeper.port.PortOptions;
import dev.muster.zookeeper.port.ZooKeeperServer;
import dev.muster.zookeeper.session.Keeper;
import dev.muster.zookeeper.session.Roster;
import dev.muster.zookeeper.tree.Tree;
import dev.muster.zookeeper.tree.TreeMachine;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the znode tree, which every node runs, and its ports if the settings ask for them. */
final class ZooKeeperParts {
    private static final Logger logger = LoggerFactory.getLogger(ZooKeeperParts.class);

    private final Basics basics;
    private final TreeMachine machine = new TreeMachine();
    private final Room.Share share;
    private volatile @Nullable ZooKeeperServer server;

    ZooKeeperParts(Basics basics) {
        this.basics = basics;
        share = basics.room().share(basics.settings().zooKeeper().quotaBytes());
        share.count(() -> machine.tree().bytes());
    }

    List<StateMachine<?>> machines() {
        return List.of(machine);
    }

    void start(LogNode log, Backend backend, int eventLoops) throws IOException {
        ZooKeeperSettings settings = basics.settings().zooKeeper();
        Roster roster = new Roster(log::status);
        Keeper keeper = new Keeper(log, machine, roster, settings.sweepIntervalMs());
        keeper.start(basics.vertx());
        PortOptions ports = settings.ports();
        backend.metrics()
                .add(sheet -> new ZooKeeperMetrics(tree(), keeper.expired(), quotaBytes(), server).report(sheet));
        if (ports == null) return;
        ZooKeeperServer opening = new ZooKeeperServer(
                ports,
                share,
                log,
                machine,
                roster,
                basics.secret(),
                basics.data().log(),
                Version.current(),
                eventLoops);
        basics.deploy(opening);
        server = opening;
        PortOptions.Secure secure = ports.secure();
        String who = ports.users().required() ? "authenticated clients" : "any client";
        if (ports.port() != 0) logger.info("ZooKeeper's protocol is on port {}, for {}", ports.port(), who);
        if (secure != null) logger.info("ZooKeeper's protocol is on port {} with TLS, for {}", secure.port(), who);
    }

    long quotaBytes() {
        return share.getAsLong();
    }

    /** Any thread; the znodes and sessions as this node has them now, whatever their ACLs. */
    Tree tree() {
        return machine.tree();
    }
}
