package dev.muster.naming.distro;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.cluster.AddressStatus;
import dev.muster.cluster.Lane;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.Peer;
import dev.muster.cluster.PeerListener;
import dev.muster.cluster.PeerTransport;
import dev.muster.naming.Subscriptions;
import dev.muster.naming.format.Gossip;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Carries the protocol's effects to the peer transport, and the transport's events to the protocol. */
final class TransportLink implements Effects, PeerListener {
    private static final int CHANNEL = 32;
    /** The first change leaves at once; those within this time of it share the next message. */
    private static final long MIN_BATCH_MS = 5;

    /** Each message wakes threads on every node, so the wait grows to a millisecond for each item of the last one. */
    private static final long MAX_BATCH_MS = 20;
    /** For how long a peer that may be restarting, or may not yet have noticed this node's restart, is tried again. */
    private static final long REDIAL_MS = 5000;

    private static final long POLL_MS = 10;

    private final Distro distro;
    private final PeerTransport transport;
    private final Subscriptions.Timer timer;
    private final CompletableFuture<Boolean> ready = new CompletableFuture<>();
    private volatile long nextMessageMs;

    TransportLink(Distro distro, PeerTransport transport, Subscriptions.Timer timer) {
        this.distro = distro;
        this.transport = transport;
        this.timer = timer;
    }

    CompletableFuture<?> start() {
        transport.onMessage(CHANNEL, this::receive);
        transport.addListener(this);
        transport.loop().execute(() -> awaitOutcomes(distro.nowMs() + REDIAL_MS));
        return ready;
    }

    @Override
    public void send(long node, Gossip.Message message) {
        nextMessageMs = distro.nowMs() + Math.max(MIN_BATCH_MS, Math.min(message.getItemsCount(), MAX_BATCH_MS));
        // A message that is refused shows as a gap, and is repaired like any other loss.
        transport.send(new NodeId(node), Lane.BULK, CHANNEL, message.toByteString());
    }

    @Override
    public void flushWanted(boolean atOnce) {
        long waitMs = nextMessageMs - distro.nowMs();
        if (atOnce || waitMs <= 0) transport.loop().execute(distro::flush);
        else timer.after(waitMs, distro::flush);
    }

    @Override
    public void ready() {
        transport.loop().execute(() -> ready.complete(true));
    }

    @Override
    public void up(Peer peer) {
        distro.up(peer);
    }

    @Override
    public void down(Peer peer) {
        distro.input(node -> node.down(peer.id().value()));
    }

    private void receive(Peer from, ByteString bytes) {
        try {
            Gossip.Message message = Gossip.Message.parseFrom(bytes);
            distro.input(node -> node.receive(from.id().value(), from.runId(), message));
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** On the transport's loop, where an address is never seen connected before its peer is up. */
    private void awaitOutcomes(long deadlineMs) {
        List<AddressStatus> addresses = transport.addresses();
        boolean patient = distro.nowMs() < deadlineMs;
        if (addresses.stream().allMatch(address -> hasOutcome(address, patient))) {
            distro.input(node -> node.dialled(addresses.isEmpty()));
        } else {
            timer.after(POLL_MS, () -> transport.loop().execute(() -> awaitOutcomes(deadlineMs)));
        }
    }

    private static boolean hasOutcome(AddressStatus address, boolean patient) {
        return switch (address.state()) {
            case CONNECTING -> false;
            case DISCONNECTED, DUPLICATE_ID -> !patient;
            default -> true;
        };
    }
}
