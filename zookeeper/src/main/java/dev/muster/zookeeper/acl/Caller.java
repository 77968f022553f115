package dev.muster.zookeeper.acl;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.zookeeper.format.Stored.Identities;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The identities of a connection at one moment. One thread at a time. */
public final class Caller {
    public static final Caller NOBODY = from(ByteString.EMPTY);

    /** ZooKeeper lets the SASL user of this name pass for any other. */
    private static final Identity ANY_SASL_USER = new Identity(Identity.SASL, "super");

    /** Stands for it where it must not be kept alive. */
    final Object token = new Object();

    private final ByteString encoded;
    private @Nullable Parsed parsed;

    private record Parsed(List<Identity> inOrder, Set<Identity> all, List<String> addresses) {}

    private Caller(ByteString encoded) {
        this.encoded = encoded;
    }

    /** Most writes meet only open ACLs, so nothing is parsed yet. */
    public static Caller from(ByteString encoded) {
        return new Caller(encoded);
    }

    public ByteString encoded() {
        return encoded;
    }

    public List<Identity> identities() {
        return parsed().inOrder;
    }

    private Parsed parsed() {
        if (parsed == null) {
            try {
                List<Identity> all = Identities.parseFrom(encoded).getAllList().stream()
                        .map(stored -> new Identity(stored.getScheme(), stored.getId()))
                        .toList();
                parsed = new Parsed(
                        all,
                        Set.copyOf(all),
                        all.stream()
                                .filter(identity -> identity.scheme().equals(Identity.IP))
                                .map(Identity::id)
                                .toList());
            } catch (InvalidProtocolBufferException e) {
                throw new UncheckedIOException(e);
            }
        }
        return parsed;
    }

    public boolean isSuper() {
        return parsed().all.contains(Identity.SUPER);
    }

    /** Whether an ACL entry that names the identity is meant for this caller. */
    boolean answersTo(Identity named) {
        Parsed own = parsed();
        if (named.scheme().equals(Identity.IP)) {
            Subnet subnet = Subnet.parse(named.id());
            return subnet != null && own.addresses.stream().anyMatch(subnet::contains);
        }
        return own.all.contains(named) || (named.scheme().equals(Identity.SASL) && own.all.contains(ANY_SASL_USER));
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
