package dev.muster.consensus.group;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import dev.muster.cluster.ClusterId;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Peer;
import dev.muster.consensus.proto.Introduction;
import dev.muster.consensus.proto.NodeState;
import dev.muster.consensus.store.Storage;
import dev.muster.consensus.store.StorageException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets a node its cluster id. A node that meets a cluster takes its id. Otherwise, once all listed nodes agree on who
 * they are, one of them makes a new id: the only one with data, as the only voter, or else the lowest id, with all as
 * voters. No node votes before its cluster id is durable, so a crash at any point only repeats the steps.
 */
public final class Founding {
    private static final Logger logger = LoggerFactory.getLogger(Founding.class);
    private static final Duration TIMEOUT = Duration.ofSeconds(1);
    /** Nodes that are started together should not warn of one another. */
    private static final long QUIET_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final Network network;
    private final Storage storage;
    private final Executor background;
    private final Runnable startEngine;
    private final AtomicBoolean busy = new AtomicBoolean();
    private volatile String delay = "the cluster is not founded yet";
    private long logNanos = System.nanoTime() + QUIET_NANOS;
    private String logged = "";

    public Founding(Network network, Storage storage, Executor background, Runnable startEngine) {
        this.network = network;
        this.storage = storage;
        this.background = background;
        this.startEngine = startEngine;
        network.onRequest(
                Channel.INTRODUCTION,
                (from, request) ->
                        CompletableFuture.completedFuture(introduction().toByteString()));
    }

    /** Why this node has no cluster yet, or null if it has one or needs none. */
    @Nullable
    String delay() {
        return network.isStandalone() || !network.clusterId().isEmpty() ? null : delay;
    }

    private Introduction introduction() {
        // The founders are durable before the cluster id is, so they are read after it.
        Introduction.Builder introduction = Introduction.newBuilder().setClusterId(network.clusterId());
        NodeState state = storage.state().get();
        return introduction
                .setEngine(state.getEngine())
                .putAllFounders(state.getFoundersMap())
                .setHasData(!storage.isEmpty())
                .addAllListed(listed().keySet())
                .build();
    }

    /** Ids and addresses; empty unless all are connected. */
    private Map<String, String> listed() {
        Map<String, String> listed = new TreeMap<>();
        for (NodeAddress address : network.listed()) {
            Peer peer = network.at(address);
            if (peer == null) return Map.of();
            listed.put(peer.id().toString(), peer.address().toString());
        }
        return listed;
    }

    /** Never blocks. */
    public void tick() {
        if (delay() == null || !busy.compareAndSet(false, true)) return;
        background.execute(() -> {
            try {
                attempt();
            } catch (IOException e) {
                postpone("cannot write to " + storage.folder() + " (" + StorageException.describe(e) + ")");
            } finally {
                busy.set(false);
            }
        });
    }

    private void attempt() throws IOException {
        if (delay() == null) return;
        Map<String, Introduction> met = meet();
        List<Introduction> founded = met.values().stream()
                .filter(other -> !other.getClusterId().isEmpty())
                .toList();
        String mismatch = mismatch(met);
        if (mismatch != null) {
            postpone(mismatch);
        } else if (founded.isEmpty()) {
            found(met);
        } else if (founded.stream().map(Introduction::getClusterId).distinct().count() > 1) {
            postpone("the nodes around this one belong to different clusters; correct the member list");
        } else if (!storage.isEmpty()) {
            postpone("this node has data of its own, and the listed nodes already form cluster "
                    + founded.get(0).getClusterId() + "; to join them, stop it and empty " + storage.folder());
        } else {
            record(
                    ClusterId.parse(founded.get(0).getClusterId()),
                    founded.get(0).getFoundersMap());
        }
    }

    private @Nullable String mismatch(Map<String, Introduction> met) {
        String engine = storage.state().get().getEngine();
        for (Peer peer : network.peers()) {
            Introduction other = met.get(peer.id().toString());
            if (other != null && !other.getEngine().equals(engine))
                return "this node is set to muster.consensus=" + engine + " and " + peer.address() + " to "
                        + other.getEngine() + "; all nodes of a cluster need the same";
        }
        return null;
    }

    /** Those that answer, with this node. */
    private Map<String, Introduction> meet() {
        Map<String, CompletableFuture<ByteString>> replies = new HashMap<>();
        for (Peer peer : network.peers()) {
            String id = peer.id().toString();
            replies.put(
                    id,
                    network.request(id, Channel.INTRODUCTION, ByteString.EMPTY, TIMEOUT)
                            .exceptionally(silent -> ByteString.EMPTY));
        }
        Map<String, Introduction> met = new HashMap<>(Map.of(network.self(), introduction()));
        replies.forEach((id, reply) -> {
            if (!reply.join().isEmpty()) met.put(id, Network.parse(Introduction.parser(), reply.join()));
        });
        return met;
    }

    private void found(Map<String, Introduction> met) throws IOException {
        Map<String, String> listed = listed();
        if (listed.isEmpty()) {
            postpone("founding needs every listed node, and waits for "
                    + network.listed().stream()
                            .filter(address -> network.at(address) == null)
                            .map(network::trouble)
                            .collect(Collectors.joining(", ")));
            return;
        }
        List<String> ids = List.copyOf(listed.keySet());
        List<String> withData = new ArrayList<>();
        for (String id : ids) {
            Introduction other = met.get(id);
            if (other == null || other.getListedCount() == 0) {
                postpone(listed.get(id) + " is not yet connected to every node of its member list");
                return;
            }
            if (!other.getListedList().equals(ids)) {
                postpone("the member list of " + listed.get(id) + " differs from this node's; make them the same");
                return;
            }
            if (other.getHasData()) withData.add(id);
        }
        if (withData.size() > 1) {
            postpone(withData.stream().map(listed::get).sorted().collect(Collectors.joining(" and "))
                    + " each have data of their own, which cannot be merged; empty the data folder of all but one");
            return;
        }
        String founder = withData.isEmpty() ? ids.get(0) : withData.get(0);
        if (!founder.equals(network.self())) postpone(listed.get(founder) + " is about to found it");
        else
            record(
                    ClusterId.random(),
                    withData.isEmpty() ? listed : Map.of(founder, requireNonNull(listed.get(founder))));
    }

    private void record(ClusterId cluster, Map<String, String> founders) throws IOException {
        storage.state().update(state -> {
            // Epochs in which it ran alone would pass for the cluster's, and let its empty log win an election.
            if (storage.isEmpty()) state.clearTerm().clearVotedFor().clearCurrentEpoch();
            state.clearFounders().putAllFounders(founders);
        });
        network.identity().setClusterId(cluster);
        logger.info(
                "Node {} {} cluster {}",
                network.self(),
                founders.containsKey(network.self()) ? "founds" : "asks to join",
                cluster);
        startEngine.run();
    }

    private void postpone(String reason) {
        delay = "the cluster is not founded or joined yet: " + reason;
        if (reason.equals(logged) || System.nanoTime() - logNanos < 0) return;
        logged = reason;
        logNanos = System.nanoTime() + QUIET_NANOS;
        logger.warn("Durable writes are refused: {}", delay);
    }
}
