package dev.muster.etcd.store;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One version for each of some keys, in their order: an immutable B-tree whose pages know their size. A change of many keys
 * copies each page that it touches once. Pages that shrink are not joined, since even one key alone in its page takes less than
 * {@link Version#OVERHEAD_BYTES}.
 */
public final class Keys {
    private static final int FANOUT = 32;
    private static final Version[] NO_VERSIONS = {};
    private static final byte[][] NO_BOUNDS = {};
    private static final Keys[] NO_PAGES = {};

    static final Keys NONE = leaf(NO_VERSIONS);

    /** Of a leaf. */
    private final Version[] versions;
    /** Of a branch. */
    private final Keys[] pages;
    /** For each page but the first, the very array of its lowest key: any other would take memory that no quota counts. */
    private final byte[][] bounds;

    private final int size;

    private Keys(Version[] versions, Keys[] pages, byte[][] bounds, int size) {
        this.versions = versions;
        this.pages = pages;
        this.bounds = bounds;
        this.size = size;
    }

    private static Keys leaf(Version[] versions) {
        return new Keys(versions, NO_PAGES, NO_BOUNDS, versions.length);
    }

    private static Keys branch(List<Keys> pages) {
        if (pages.isEmpty()) return NONE;
        byte[][] bounds = new byte[pages.size() - 1][];
        for (int i = 0; i < bounds.length; i++) bounds[i] = pages.get(i + 1).lowest();
        int size = 0;
        for (Keys page : pages) size += page.size;
        return new Keys(NO_VERSIONS, pages.toArray(NO_PAGES), bounds, size);
    }

    public int size() {
        return size;
    }

    public boolean isEmpty() {
        return size == 0;
    }

    public @Nullable Version get(byte[] key) {
        Keys page = this;
        while (!page.isLeaf()) page = page.pages[page.pageOf(key)];
        int at = page.search(key, 0);
        return at < 0 ? null : page.versions[at];
    }

    /** How many keys are lower. */
    int rank(byte[] key) {
        int rank = 0;
        Keys page = this;
        while (!page.isLeaf()) {
            int at = page.pageOf(key);
            for (int i = 0; i < at; i++) rank += page.pages[i].size;
            page = page.pages[at];
        }
        int at = page.search(key, 0);
        return rank + (at < 0 ? -at - 1 : at);
    }

    /** A view for one thread at a time, which is quick to walk in either direction. */
    public List<Version> all() {
        return new Slice(0, size);
    }

    /** As {@link #all}. It takes logarithmic time, and so does the size of the result. */
    List<Version> in(Span span) {
        if (span.isEmpty()) return List.of();
        return new Slice(rank(span.from), span.to == null ? size : rank(span.to));
    }

    /** Adds or replaces. The versions are in the order of their keys, and no key comes twice. */
    Keys with(List<Version> sorted) {
        Keys top = edit(sorted, 0, sorted.size(), true);
        while (top.width() > FANOUT) top = branch(top.split());
        return top;
    }

    /** Removes the keys of the versions, which are in order as for {@link #with}. */
    Keys without(List<Version> sorted) {
        Keys top = edit(sorted, 0, sorted.size(), false);
        while (top.pages.length == 1) top = top.pages[0];
        return top;
    }

    /** The result may be empty, or far too wide. */
    private Keys edit(List<Version> batch, int from, int to, boolean adds) {
        if (from == to) return this;
        if (isLeaf()) return editLeaf(batch, from, to, adds);
        Keys[] edited = pages.clone();
        int total = size;
        boolean reshaped = false;
        for (int start = from, end; start < to; start = end) {
            int at = pageOf(batch.get(start).key);
            end = at == bounds.length ? to : start + 1;
            while (end < to && Span.ORDER.compare(batch.get(end).key, bounds[at]) < 0) end++;
            edited[at] = pages[at].edit(batch, start, end, adds);
            total += edited[at].size - pages[at].size;
            reshaped |= edited[at].isEmpty()
                    || edited[at].width() > FANOUT
                    || (at > 0 && edited[at].lowest() != bounds[at - 1]);
        }
        if (!reshaped) return new Keys(NO_VERSIONS, edited, bounds, total);
        List<Keys> fitting = new ArrayList<>();
        for (Keys page : edited) {
            if (page.width() > FANOUT) fitting.addAll(page.split());
            else if (!page.isEmpty()) fitting.add(page);
        }
        return branch(fitting);
    }

    private Keys editLeaf(List<Version> batch, int from, int to, boolean adds) {
        Version[] merged = new Version[size + (adds ? to - from : 0)];
        int taken = 0;
        int filled = 0;
        for (int i = from; i < to; i++) {
            Version version = batch.get(i);
            int at = search(version.key, taken);
            int lower = (at < 0 ? -at - 1 : at) - taken;
            System.arraycopy(versions, taken, merged, filled, lower);
            filled += lower;
            taken += at < 0 ? lower : lower + 1;
            if (adds) merged[filled++] = version;
        }
        System.arraycopy(versions, taken, merged, filled, size - taken);
        filled += size - taken;
        return leaf(filled == merged.length ? merged : Arrays.copyOf(merged, filled));
    }

    /** Into as few pages as hold it, of even width. */
    private List<Keys> split() {
        int count = (width() + FANOUT - 1) / FANOUT;
        List<Keys> parts = new ArrayList<>(count);
        for (long part = 0; part < count; part++) {
            int from = (int) (part * width() / count);
            int to = (int) ((part + 1) * width() / count);
            parts.add(
                    isLeaf()
                            ? leaf(Arrays.copyOfRange(versions, from, to))
                            : branch(Arrays.asList(pages).subList(from, to)));
        }
        return parts;
    }

    private boolean isLeaf() {
        return pages.length == 0;
    }

    private int width() {
        return versions.length + pages.length;
    }

    private byte[] lowest() {
        return isLeaf() ? versions[0].key : pages[0].lowest();
    }

    private int pageOf(byte[] key) {
        int at = Arrays.binarySearch(bounds, key, Span.ORDER);
        return at < 0 ? -at - 1 : at + 1;
    }

    /** In a leaf, from that place on. It answers as {@link Arrays#binarySearch} does. */
    private int search(byte[] key, int from) {
        int low = from;
        int high = size - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = Span.ORDER.compare(versions[middle].key, key);
            if (order == 0) return middle;
            if (order < 0) low = middle + 1;
            else high = middle - 1;
        }
        return -low - 1;
    }

    /** The versions between two ranks. It remembers the leaf that it was last in. */
    private final class Slice extends AbstractList<Version> {
        private final int from;
        private final int to;
        private Keys leaf = NONE;
        private int leafRank;

        Slice(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        public int size() {
            return to - from;
        }

        @Override
        public Version get(int index) {
            int rank = from + Objects.checkIndex(index, size());
            if (rank < leafRank || rank >= leafRank + leaf.size) seek(rank);
            return leaf.versions[rank - leafRank];
        }

        private void seek(int rank) {
            leaf = Keys.this;
            leafRank = 0;
            while (!leaf.isLeaf()) {
                int at = 0;
                while (rank >= leafRank + leaf.pages[at].size) leafRank += leaf.pages[at++].size;
                leaf = leaf.pages[at];
            }
        }
    }
}
