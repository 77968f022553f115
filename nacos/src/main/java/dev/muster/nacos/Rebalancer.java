package dev.muster.nacos;

import dev.muster.cluster.Peer;
import dev.muster.cluster.PeerListener;
import dev.muster.nacos.wire.ClusterConnections;
import dev.muster.nacos.wire.Connections;
import dev.muster.nacos.wire.Loads;
import dev.muster.nacos.wire.Wakeup;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * For a while after a node has come up, sends a few of this node's surplus clients away in each round. They are given no
 * address, because only they know which nodes they may use: each takes the next in its own list.
 */
public final class Rebalancer extends VerticleBase implements PeerListener {
    private static final Logger logger = LoggerFactory.getLogger(Rebalancer.class);

    private static final long ROUND_MS = 3_000;
    private static final int ROUNDS = 200;
    private static final double TOLERANCE = 0.1;

    /** A smaller lead over the emptiest node is not worth one client's reconnection. */
    private static final int MIN_LEAD = 8;

    private static final int MIN_STEP = 2;
    private static final int STEP_DIVISOR = 30;

    /** Clients that know one address come straight back, so after so many rounds with no gain it gives up. */
    private static final int FUTILE_ROUNDS = 5;

    private final Connections connections;
    private final ClusterConnections cluster;
    private int roundsLeft;
    private int futileRounds;
    private int bestLeast;

    /** Deploy it before it listens to the peers. */
    public Rebalancer(Connections connections, ClusterConnections cluster) {
        this.connections = connections;
        this.cluster = cluster;
    }

    @Override
    public Future<?> start() {
        vertx.setPeriodic(ROUND_MS, timer -> {
            if (roundsLeft == 0) return;
            roundsLeft--;
            if (connections.serving() && connections.clients().size() >= MIN_LEAD)
                Wakeup.whenDone(context, cluster.loads(), this::shed, e -> logger.warn("Rebalancing failed", e));
        });
        return Future.succeededFuture();
    }

    @Override
    public void up(Peer peer) {
        context.runOnContext(now -> {
            roundsLeft = ROUNDS;
            bestLeast = -1;
        });
    }

    private void shed(Loads loads) {
        int own = connections.staying().size();
        int step = step(own, loads);
        if (step == 0) return;
        if (bestLeast < 0)
            logger.info("This node has {} of {} clients, and sends some to the others", own, loads.total());
        futileRounds = loads.least() > bestLeast ? 0 : futileRounds + 1;
        bestLeast = Math.max(bestLeast, loads.least());
        if (futileRounds < FUTILE_ROUNDS) connections.keepOnly(own - step, null);
        else roundsLeft = 0;
    }

    /** How many of {@code own} clients go in one round. */
    static int step(int own, Loads loads) {
        if (own - loads.least() < MIN_LEAD || own <= loads.average() * (1 + TOLERANCE)) return 0;
        return Math.min((int) (own - loads.average()), Math.max(MIN_STEP, own / STEP_DIVISOR));
    }
}
