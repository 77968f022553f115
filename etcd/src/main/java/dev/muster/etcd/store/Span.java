package dev.muster.etcd.store;

import com.google.protobuf.ByteString;
import java.util.Arrays;
import java.util.Comparator;
import org.jspecify.annotations.Nullable;

/** A set of keys, as requests name it. Keys sort as unsigned bytes. */
public final class Span {
    static final Comparator<byte[]> ORDER = Arrays::compareUnsigned;

    final byte[] from;

    /** The first key beyond it; null if there is none. */
    final byte @Nullable [] to;

    final boolean single;

    /** An empty end means the one key, and an end of one zero byte means every key from there on. */
    public Span(ByteString key, ByteString end) {
        from = key.toByteArray();
        single = end.isEmpty();
        if (single) to = Arrays.copyOf(from, from.length + 1);
        else to = end.size() == 1 && end.byteAt(0) == 0 ? null : end.toByteArray();
    }

    /** The end of the range that holds every key with the prefix. */
    public static ByteString endOfPrefix(ByteString prefix) {
        byte[] end = prefix.toByteArray();
        for (int last = end.length - 1; last >= 0; last--) {
            if (++end[last] != 0) return ByteString.copyFrom(end, 0, last + 1);
        }
        return ByteString.copyFrom(new byte[1]);
    }

    public boolean isEmpty() {
        return to != null && ORDER.compare(from, to) >= 0;
    }

    public boolean contains(Version version) {
        return !startsAfter(version) && endsAfter(version);
    }

    public boolean startsAfter(Version version) {
        return ORDER.compare(from, version.key) > 0;
    }

    public boolean endsAfter(Version version) {
        return to == null || ORDER.compare(version.key, to) < 0;
    }

    public static int compareStarts(Span one, Span other) {
        return ORDER.compare(one.from, other.from);
    }

    public static int compareEnds(Span one, Span other) {
        if (one.to == null || other.to == null) return Boolean.compare(one.to == null, other.to == null);
        return ORDER.compare(one.to, other.to);
    }
}
