package dev.muster.etcd.store;

import com.google.protobuf.ByteString;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.etcd.api.KeyValue;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** What one change left under a key: a value, or the mark of a deletion. Immutable; nobody writes to its arrays. */
public final class Version {
    /** The position of a version that was written before the history begins. */
    static final long BEFORE_HISTORY = -1;

    /** About what the objects around a version take. Replicas refuse writes by it: do not change it. */
    static final int OVERHEAD_BYTES = 140;

    static final Comparator<Version> BY_KEY = (one, other) -> Span.ORDER.compare(one.key, other.key);

    private static final byte[] NOTHING = {};

    final byte[] key;
    final byte[] value;
    final long created;
    final long modified;
    final long number;
    final long lease;

    /** Where its change is in the {@link History}. */
    final long position;

    Version(byte[] key, byte[] value, long created, long modified, long number, long lease, long position) {
        this.key = key;
        this.value = value;
        this.created = created;
        this.modified = modified;
        this.number = number;
        this.lease = lease;
        this.position = position;
    }

    static Version deletion(byte[] key, long revision, long position) {
        return new Version(key, NOTHING, 0, revision, 0, 0, position);
    }

    static Version of(KeyValue stored, long position) {
        return new Version(
                stored.getKey().toByteArray(),
                stored.getValue().toByteArray(),
                stored.getCreateRevision(),
                stored.getModRevision(),
                stored.getVersion(),
                stored.getLease(),
                position);
    }

    /** The same, with an equal key that another version holds already. */
    Version sharing(byte[] sameKey) {
        return new Version(sameKey, value, created, modified, number, lease, position);
    }

    public static boolean exists(@Nullable Version version) {
        return version != null && !version.isDeletion();
    }

    public boolean isDeletion() {
        return number == 0;
    }

    public long modRevision() {
        return modified;
    }

    /** Zero for a deletion. */
    public long createRevision() {
        return created;
    }

    public ByteString key() {
        return UnsafeByteOperations.unsafeWrap(key);
    }

    public long bytes() {
        return (long) key.length + value.length + OVERHEAD_BYTES;
    }

    public KeyValue toKeyValue(boolean withValue) {
        KeyValue.Builder message = KeyValue.newBuilder()
                .setKey(key())
                .setCreateRevision(created)
                .setModRevision(modified)
                .setVersion(number)
                .setLease(lease);
        if (withValue) message.setValue(UnsafeByteOperations.unsafeWrap(value));
        return message.build();
    }
}
