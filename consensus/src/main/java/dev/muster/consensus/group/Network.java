package dev.muster.consensus.group;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.MessageLite;
import com.google.protobuf.Parser;
import dev.muster.cluster.AddressStatus;
import dev.muster.cluster.ClusterId;
import dev.muster.cluster.Identity;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.Peer;
import dev.muster.cluster.PeerListener;
import dev.muster.cluster.SendResult;
import dev.muster.consensus.ClusterLink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The other nodes, as the log sees them; a standalone node has none. Ids are the text that the log stores. A node may
 * address itself, and its handler then runs at once. Any thread; never blocks, and neither may handlers.
 */
public final class Network {
    private final Identity identity;
    private final @Nullable ClusterLink link;
    private final String self;
    private final Map<Channel, BiConsumer<String, ByteString>> receivers = new ConcurrentHashMap<>();
    private final Map<Channel, Responder<ByteString>> responders = new ConcurrentHashMap<>();
    private volatile boolean closed;

    /** A failed reply reaches the caller as an exception with the same message. */
    public interface Responder<M> {
        CompletableFuture<ByteString> respond(String from, M request);
    }

    public Network(Identity identity, @Nullable ClusterLink link) {
        this.identity = identity;
        this.link = link;
        self = identity.nodeId().toString();
    }

    public boolean isStandalone() {
        return link == null;
    }

    public String self() {
        return self;
    }

    public long runId() {
        return identity.runId();
    }

    /** Empty until there is one. */
    public String clusterId() {
        return identity.clusterId().map(ClusterId::toString).orElse("");
    }

    Identity identity() {
        return identity;
    }

    /** Null unless the node is this one or is connected. */
    @Nullable
    Peer peer(String id) {
        if (link == null) return null;
        return id.equals(self)
                ? link.transport().self()
                : link.transport().peer(NodeId.parse(id)).orElse(null);
    }

    public boolean isUp(String id) {
        return id.equals(self) || peer(id) != null;
    }

    boolean isOfThisCluster(@Nullable Peer peer) {
        return peer != null && clusterId().equals(String.valueOf(peer.clusterId()));
    }

    /** The other nodes that are connected. */
    Collection<Peer> peers() {
        return link == null ? List.of() : link.transport().peers();
    }

    /** Empty for an address that is not dialled, as this node's own is not. */
    Optional<AddressStatus> status(NodeAddress address) {
        if (link == null) return Optional.empty();
        return link.transport().addresses().stream()
                .filter(status -> status.address().equals(address))
                .findAny();
    }

    /** The node that is connected at the address, which may be this one; or null. */
    @Nullable
    Peer at(NodeAddress address) {
        Peer me = peer(self);
        if (me == null || me.address().equals(address)) return me;
        AddressStatus status = status(address).orElse(null);
        if (status == null) return null;
        if (status.state() == AddressStatus.State.SELF) return me;
        return status.state() == AddressStatus.State.CONNECTED ? status.peer() : null;
    }

    /** Why no node is connected at the address. */
    String trouble(NodeAddress address) {
        return address + " (" + status(address).map(AddressStatus::detail).orElse("connecting") + ")";
    }

    List<NodeAddress> listed() {
        return link == null ? List.of() : link.listed();
    }

    void dial(NodeAddress address) {
        if (link != null) link.transport().dial(address);
    }

    /** Listed addresses are dialled for good. */
    void forget(NodeAddress address) {
        if (link != null && !link.listed().contains(address)) link.transport().forget(address);
    }

    /** Also dials the listed addresses. */
    public void listen(PeerListener listener) {
        if (link != null) link.transport().addListener(listener);
        listed().forEach(this::dial);
    }

    public <M> void onMessage(Channel channel, Parser<M> parser, BiConsumer<String, M> handler) {
        BiConsumer<String, ByteString> receiver = (from, bytes) -> {
            if (!closed) handler.accept(from, parse(parser, bytes));
        };
        receivers.put(channel, receiver);
        if (link != null)
            link.transport()
                    .onMessage(
                            channel.number,
                            (peer, bytes) -> receiver.accept(peer.id().toString(), bytes));
    }

    public <M> void onRequest(Channel channel, Parser<M> parser, Responder<M> handler) {
        onRequest(channel, (from, bytes) -> handler.respond(from, parse(parser, bytes)));
    }

    public void onRequest(Channel channel, Responder<ByteString> handler) {
        Responder<ByteString> responder =
                (from, bytes) -> closed ? failure("the node is stopping") : handler.respond(from, bytes);
        responders.put(channel, responder);
        if (link != null)
            link.transport()
                    .onRequest(
                            channel.number,
                            (peer, bytes) -> responder.respond(peer.id().toString(), bytes));
    }

    /** False if the message was certainly not sent. */
    public boolean send(String to, Channel channel, MessageLite message) {
        if (to.equals(self)) {
            requireNonNull(receivers.get(channel)).accept(self, message.toByteString());
            return true;
        }
        return link != null
                && link.transport().send(NodeId.parse(to), channel.lane(), channel.number, message.toByteString())
                        == SendResult.QUEUED;
    }

    public CompletableFuture<ByteString> request(String to, Channel channel, ByteString request, Duration timeout) {
        if (to.equals(self)) return requireNonNull(responders.get(channel)).respond(self, request);
        if (link == null) return failure("this node runs alone");
        return link.transport().request(NodeId.parse(to), channel.lane(), channel.number, request, timeout);
    }

    public static <T> CompletableFuture<T> failure(String why) {
        return CompletableFuture.failedFuture(new IOException(why));
    }

    public static <M> M parse(Parser<M> parser, ByteString bytes) {
        try {
            return parser.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Handlers are called no more. */
    public void close() {
        closed = true;
    }
}
