package dev.muster.sql.peers;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.cluster.Lane;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Peer;
import dev.muster.cluster.PeerException;
import dev.muster.cluster.PeerTransport;
import dev.muster.sql.format.Format;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Tells the peers where this node keeps its configs, and asks where they do. Every node of a cluster has one. */
public final class PeerStores {
    private static final int CHANNEL = 49;
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    /**
     * Where a node keeps its configs.
     *
     * @param location empty for the embedded store
     * @param run the key of its claim, unless it cannot say that its database has that now
     */
    public record Standing(String location, String run) {
        public static final Standing EMBEDDED = new Standing("", "");

        boolean embedded() {
            return location.isEmpty();
        }

        String describe() {
            return embedded() ? "the embedded store" : "the database " + location;
        }
    }

    private final PeerTransport transport;
    private final Supplier<Standing> own;

    public PeerStores(PeerTransport transport, Supplier<Standing> own) {
        this.transport = transport;
        this.own = own;
        transport.onRequest(CHANNEL, (peer, request) -> {
            Standing standing = own.get();
            return CompletableFuture.completedFuture(Format.Standing.newBuilder()
                    .setLocation(standing.location)
                    .setRun(standing.run)
                    .build()
                    .toByteString());
        });
    }

    /** Blocks. Throws if most peers use a database and this node does not, or the other way round. */
    public void refuseOtherKind() throws ConflictException {
        refuseIfMost(peer -> peer.embedded() != own.get().embedded());
    }

    void refuseIfMost(Predicate<Standing> elsewhere) throws ConflictException {
        Map<NodeAddress, Standing> peers = ask();
        List<NodeAddress> others = peers.entrySet().stream()
                .filter(peer -> elsewhere.test(peer.getValue()))
                .map(Map.Entry::getKey)
                .toList();
        if (2 * others.size() > peers.size()) throw new ConflictException(mismatch(others.get(0), peers));
    }

    /** Blocks for up to a second, and leaves out the peers that do not answer. */
    Map<NodeAddress, Standing> ask() {
        Map<NodeAddress, CompletableFuture<ByteString>> asked = new HashMap<>();
        for (Peer peer : transport.peers()) {
            asked.put(peer.address(), transport.request(peer.id(), Lane.CONTROL, CHANNEL, ByteString.EMPTY, PATIENCE));
        }
        Map<NodeAddress, Standing> standings = new HashMap<>();
        asked.forEach((address, answer) -> {
            try {
                Format.Standing standing = Format.Standing.parseFrom(answer.join());
                standings.put(address, new Standing(standing.getLocation(), standing.getRun()));
            } catch (CompletionException | InvalidProtocolBufferException e) {
                // Muster 0.1 does not know the question, and has only the embedded store.
                if (e.getCause() instanceof PeerException cause && cause.kind() == PeerException.Kind.FAILED) {
                    standings.put(address, Standing.EMBEDDED);
                }
            }
        });
        return standings;
    }

    String mismatch(NodeAddress peer, Map<NodeAddress, Standing> standings) {
        return "this node keeps its configs in %s, but the node %s of its cluster keeps them in %s, which is a different store; give all nodes the same database settings"
                .formatted(
                        own.get().describe(),
                        peer,
                        standings.getOrDefault(peer, Standing.EMBEDDED).describe());
    }
}
