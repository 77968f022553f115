package dev.muster.etcd.store;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Every change since the last compaction, in order, each at a position that never changes. Immutable to its readers: an
 * append fills a slot that no earlier history shows, so only the latest may be appended to.
 */
public final class History {
    private static final int CHUNK_BITS = 10;
    private static final int CHUNK = 1 << CHUNK_BITS;

    /** Each chunk holds pairs: the version that a change wrote, and the one that it replaced. */
    private final @Nullable Version[][] chunks;

    private final long start;
    private final long end;
    private final long bytes;

    History() {
        this(new Version[0][], 0, 0, 0);
    }

    private History(@Nullable Version[][] chunks, long start, long end, long bytes) {
        this.chunks = chunks;
        this.start = start;
        this.end = end;
        this.bytes = bytes;
    }

    public long start() {
        return start;
    }

    /** The position that the next change will have. */
    public long end() {
        return end;
    }

    /** The memory that compacting all of it would free. */
    public long bytes() {
        return bytes;
    }

    public Version after(long position) {
        return requireNonNull(chunks[chunk(position)][slot(position)]);
    }

    /** What the change replaced: null or a deletion if it created the key. */
    public @Nullable Version before(long position) {
        return chunks[chunk(position)][slot(position) + 1];
    }

    /** The position of the first change of that revision or a later one. */
    public long positionOf(long revision) {
        long low = start;
        long high = end;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (after(middle).modified < revision) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    /** What compacting the change away frees. */
    public long bytesAt(long position) {
        return bytesOf(before(position));
    }

    History plus(Version after, @Nullable Version before) {
        @Nullable Version[][] grown = chunks;
        int chunk = chunk(end);
        if (chunk == chunks.length) {
            grown = Arrays.copyOf(chunks, chunk + 1);
            grown[chunk] = new Version[2 * CHUNK];
        }
        grown[chunk][slot(end)] = after;
        grown[chunk][slot(end) + 1] = before;
        return new History(grown, start, end + 1, bytes + bytesOf(before));
    }

    History from(long position) {
        long kept = bytes;
        for (long dropped = start; dropped < position; dropped++) kept -= bytesAt(dropped);
        @Nullable Version[][] rest = Arrays.copyOfRange(chunks, chunk(position), chunks.length);
        if (rest.length > 0) {
            rest[0] = rest[0].clone();
            Arrays.fill(rest[0], 0, slot(position), null);
        }
        return new History(rest, position, end, kept);
    }

    private static long bytesOf(@Nullable Version before) {
        return before == null || before.isDeletion() ? Version.OVERHEAD_BYTES : before.bytes();
    }

    private int chunk(long position) {
        return (int) ((position >> CHUNK_BITS) - (start >> CHUNK_BITS));
    }

    private static int slot(long position) {
        return 2 * (int) (position & (CHUNK - 1));
    }
}
