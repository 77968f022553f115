package dev.muster.zookeeper.acl;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.zookeeper.format.Stored.Identities;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The identities of a connection at one moment. One thread at a time. */
public final class Caller {
    public static final Caller NOBODY = new Caller(ByteString.EMPTY, List.of());

    private final ByteString encoded;
    private @Nullable List<Identity> parsed;

    private Caller(ByteString encoded, @Nullable List<Identity> parsed) {
        this.encoded = encoded;
        this.parsed = parsed;
    }

    /** Most writes meet only open ACLs, so nothing is parsed yet. */
    public static Caller from(ByteString encoded) {
        return new Caller(encoded, null);
    }

    public ByteString encoded() {
        return encoded;
    }

    public List<Identity> identities() {
        if (parsed == null) {
            try {
                parsed = Identities.parseFrom(encoded).getAllList().stream()
                        .map(stored -> new Identity(stored.getScheme(), stored.getId()))
                        .toList();
            } catch (InvalidProtocolBufferException e) {
                throw new UncheckedIOException(e);
            }
        }
        return parsed;
    }

    public boolean isSuper() {
        return identities().contains(Identity.SUPER);
    }

    public Caller with(Identity identity) {
        if (identities().contains(identity)) return this;
        // Messages that follow one another merge.
        ByteString added = Identities.newBuilder()
                .addAll(Identities.Identity.newBuilder()
                        .setScheme(identity.scheme())
                        .setId(identity.id()))
                .build()
                .toByteString();
        return from(encoded.concat(added));
    }
}
