package dev.muster.consensus.group;

import dev.muster.cluster.Peer;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.core.Threads;
import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Passes the leadership on to a voter that is fit for it. Any thread. */
public final class Succession {
    private static final Logger logger = LoggerFactory.getLogger(Succession.class);
    private static final Duration ELECTION_LIMIT = Duration.ofSeconds(2);

    private final Network network;
    private final View view;
    private final InSync inSync;

    public Succession(Network network, View view, InSync inSync) {
        this.network = network;
        this.view = view;
        this.inSync = inSync;
    }

    /** A new leader takes every voter for behind until it has heard how far that is. Blocks for two seconds at most. */
    void awaitReports() {
        Threads.waitFor(ELECTION_LIMIT, () -> view.votersUp().stream().allMatch(inSync::isFit) || !view.leads());
    }

    /** Blocks. */
    Outcome<String> transferTo(String id) throws IOException {
        String name = view.name(id);
        if (!view.members().getVotersList().contains(id)) return new Outcome.Refused<>(name + " is not a voter");
        if (!id.equals(network.self())) {
            if (!network.isUp(id) || !inSync.isFit(id))
                return new Outcome.Refused<>(name + " is down or behind, or its disk is full or stalled");
            view.leadingEngine().transferLeadership(id);
        }
        if (Threads.waitFor(ELECTION_LIMIT, () -> id.equals(view.leader())))
            return new Outcome.Applied<>(name + " leads");
        return new Outcome.Unknown<>(name + " was asked to lead, and does not yet");
    }

    /** Blocks. Does nothing if there is no successor. */
    public void handOver() {
        String successor = successor();
        try {
            if (successor != null) transferTo(successor);
        } catch (IOException e) {
            logger.info("The leadership was not handed over: {}", e.getMessage());
        }
    }

    /** Null unless this node leads and another could. */
    @Nullable
    String successor() {
        for (String id : view.members().getVotersList()) {
            Peer peer = network.peer(id);
            if (!id.equals(network.self()) && peer != null && !peer.draining() && inSync.isFit(id)) return id;
        }
        return null;
    }
}
