package dev.muster.naming.distro;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;

/**
 * Which write a heartbeat instance shows, and which writes that one has seen. Stamps alone would put two writes that
 * never met in the order of two wall clocks; this tells such writes apart from one that replaced the other. Immutable.
 */
final class Version {
    static final Version NONE = new Version(0, 0, new long[0]);

    /** Forgetting an old writer can only make a replaced write look concurrent, and then its age speaks against it. */
    private static final int MAX_WRITERS = 4;

    final long writer;
    final long stamp;
    /** Pairs of a run and the stamp of its latest write, sorted by run. */
    private final long[] seen;

    private Version(long writer, long stamp, long[] seen) {
        this.writer = writer;
        this.stamp = stamp;
        this.seen = seen;
    }

    static Version of(long writer, long stamp, List<Long> seen) {
        return new Version(
                writer, stamp, seen.stream().mapToLong(Long::longValue).toArray());
    }

    List<Long> seen() {
        return Arrays.stream(seen).boxed().toList();
    }

    /** The version of a write that replaces this one. */
    Version next(long run, long newStamp) {
        long[] own = {run, newStamp};
        if (seen.length == 0 || (seen.length == 2 && seen[0] == run)) return new Version(run, newStamp, own);
        return new Version(run, newStamp, union(seen, own, MAX_WRITERS));
    }

    /** This write, having prevailed over the other. */
    Version over(Version other) {
        return hasSeen(other) ? this : new Version(writer, stamp, union(seen, other.seen, Integer.MAX_VALUE));
    }

    boolean hasSeen(Version other) {
        int at = 0;
        for (int i = 0; i < other.seen.length; i += 2) {
            while (at < seen.length && seen[at] < other.seen[i]) at += 2;
            if (at == seen.length || seen[at] != other.seen[i] || seen[at + 1] < other.seen[i + 1]) return false;
        }
        return true;
    }

    boolean isSameWrite(Version other) {
        return writer == other.writer && stamp == other.stamp;
    }

    /** An order that all nodes compute alike. */
    boolean outranks(Version other) {
        return stamp != other.stamp ? stamp > other.stamp : writer > other.writer;
    }

    long digest() {
        long hash = Shards.mix(writer, stamp);
        for (long part : seen) hash = Shards.mix(hash, part);
        return hash;
    }

    private static long[] union(long[] one, long[] other, int maxWriters) {
        Map<Long, Long> latest = new TreeMap<>();
        for (long[] pairs : List.of(one, other)) {
            for (int i = 0; i < pairs.length; i += 2) latest.merge(pairs[i], pairs[i + 1], Math::max);
        }
        return latest.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .limit(maxWriters)
                .sorted(Map.Entry.comparingByKey())
                .flatMapToLong(pair -> LongStream.of(pair.getKey(), pair.getValue()))
                .toArray();
    }
}
