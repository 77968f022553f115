package dev.muster.sql.peers;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.cluster.Lane;
import dev.muster.cluster.NodeId;
import dev.muster.cluster.Peer;
import dev.muster.cluster.PeerException;
import dev.muster.cluster.PeerListener;
import dev.muster.cluster.PeerTransport;
import dev.muster.config.ConfigKey;
import dev.muster.config.embedded.StoredFormat;
import dev.muster.config.format.Stored;
import dev.muster.sql.copy.Notice;
import dev.muster.sql.copy.Reader;
import dev.muster.sql.format.Format;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Tells the peers what was written, and waits until they serve it. A peer that takes too long is not waited for again
 * until it has caught up. One that cannot read the database answers at once, and refuses those keys to readers. Any thread.
 */
public final class Notices {
    private static final int CHANNEL = 48;
    private static final Duration PATIENCE = Duration.ofMillis(500);
    /** More would delay the heartbeats on the same connection. */
    private static final int KEYS_A_MESSAGE = 1000;

    private final PeerTransport transport;
    private final Set<NodeId> lagging = ConcurrentHashMap.newKeySet();

    public Notices(PeerTransport transport, Reader reader) {
        this.transport = transport;
        transport.onRequest(
                CHANNEL, (peer, request) -> reader.readWritten(decode(request)).thenApply(read -> ByteString.EMPTY));
        transport.addListener(new PeerListener() {
            @Override
            public void down(Peer peer) {
                lagging.remove(peer.id());
            }
        });
    }

    /** Never fails: the write stands, and a peer that misses this finds it in the history. */
    public CompletableFuture<?> tell(Notice notice) {
        List<ByteString> messages = encode(notice);
        List<CompletableFuture<?>> awaited = new ArrayList<>();
        for (Peer peer : transport.peers()) {
            for (ByteString message : messages) {
                CompletableFuture<Boolean> late = send(peer.id(), message);
                if (lagging.contains(peer.id())) continue;
                awaited.add(late.thenAccept(isLate -> {
                    if (isLate && lagging.add(peer.id())) awaitCatchingUp(peer.id());
                }));
            }
        }
        return CompletableFuture.allOf(awaited.toArray(CompletableFuture<?>[]::new));
    }

    /** A peer answers in order, so once it has answered this in time it has read all that it was told before. */
    private void awaitCatchingUp(NodeId peer) {
        var unused = send(peer, encode(Notice.CHECK).get(0)).thenAccept(isLate -> {
            if (!isLate) lagging.remove(peer);
            else if (lagging.contains(peer)) awaitCatchingUp(peer);
        });
    }

    /** Completes with whether the peer made us wait in vain. */
    private CompletableFuture<Boolean> send(NodeId peer, ByteString message) {
        return transport
                .request(peer, Lane.CONTROL, CHANNEL, message, PATIENCE)
                .handle((answer, failure) ->
                        failure instanceof PeerException e && e.kind() == PeerException.Kind.TIMED_OUT);
    }

    private static List<ByteString> encode(Notice notice) {
        List<ByteString> formal = encode(notice.formal());
        List<ByteString> variants = encode(notice.variants());
        List<ByteString> messages = new ArrayList<>();
        for (int first = 0; first == 0 || first < Math.max(formal.size(), variants.size()); first += KEYS_A_MESSAGE) {
            messages.add(Format.Notice.newBuilder()
                    .addAllFormalKeys(slice(formal, first))
                    .addAllVariantKeys(slice(variants, first))
                    .setCheck(notice.check())
                    .build()
                    .toByteString());
        }
        return messages;
    }

    private static List<ByteString> encode(Collection<ConfigKey> keys) {
        return keys.stream().map(key -> StoredFormat.encode(key).toByteString()).toList();
    }

    private static List<ByteString> slice(List<ByteString> keys, int first) {
        return keys.subList(Math.min(first, keys.size()), Math.min(first + KEYS_A_MESSAGE, keys.size()));
    }

    private static Notice decode(ByteString message) {
        try {
            Format.Notice notice = Format.Notice.parseFrom(message);
            return new Notice(
                    decode(notice.getFormalKeysList()), decode(notice.getVariantKeysList()), notice.getCheck());
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException("a notice cannot be read", e);
        }
    }

    private static List<ConfigKey> decode(List<ByteString> keys) throws InvalidProtocolBufferException {
        List<ConfigKey> decoded = new ArrayList<>(keys.size());
        for (ByteString key : keys) decoded.add(StoredFormat.decode(Stored.Key.parseFrom(key)));
        return decoded;
    }
}
