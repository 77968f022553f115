package dev.muster.zookeeper.tree;

import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A page of an immutable B-tree of siblings, sorted by name. A change copies one page on each level, and a znode costs one
 * reference and a hash. A leaf has no pages; a branch has the first znode's name for each of its pages.
 */
final class Page {
    private static final int FANOUT = 32;
    private static final Znode[] NO_NODES = {};
    private static final int[] NO_HASHES = {};
    private static final String[] NO_NAMES = {};
    private static final Page[] NO_PAGES = {};
    static final Page EMPTY = leaf(NO_NODES);

    private final Znode[] nodes;
    /** Of the znodes' names. Each name that a search compares would be three misses of the processor's cache. */
    private final int[] hashes;

    private final String[] firsts;
    private final Page[] pages;

    private Page(Znode[] nodes, int[] hashes, String[] firsts, Page[] pages) {
        this.nodes = nodes;
        this.hashes = hashes;
        this.firsts = firsts;
        this.pages = pages;
    }

    private static Page leaf(Znode[] nodes) {
        int[] hashes = new int[nodes.length];
        for (int i = 0; i < nodes.length; i++) hashes[i] = nodes[i].name().hashCode();
        return leaf(nodes, hashes);
    }

    private static Page leaf(Znode[] nodes, int[] hashes) {
        return new Page(nodes, hashes, NO_NAMES, NO_PAGES);
    }

    private static Page branch(Page[] pages) {
        String[] firsts = new String[pages.length];
        for (int i = 0; i < pages.length; i++) firsts[i] = pages[i].first();
        return new Page(NO_NODES, NO_HASHES, firsts, pages);
    }

    static Page of(List<Znode> sorted) {
        Page[] level = grouped(sorted.toArray(NO_NODES), Page::leaf);
        while (level.length > 1) level = grouped(level, Page::branch);
        return level.length == 0 ? EMPTY : level[0];
    }

    private static <T> Page[] grouped(T[] items, Function<T[], Page> page) {
        Page[] groups = new Page[(items.length + FANOUT - 1) / FANOUT];
        for (int i = 0; i < groups.length; i++) {
            groups[i] = page.apply(Arrays.copyOfRange(items, i * FANOUT, Math.min(items.length, (i + 1) * FANOUT)));
        }
        return groups;
    }

    private boolean isLeaf() {
        return pages.length == 0;
    }

    private int width() {
        return nodes.length + pages.length;
    }

    private String first() {
        return isLeaf() ? nodes[0].name() : firsts[0];
    }

    /** The last place whose name is not after the one sought, or -1. */
    private int floor(String name) {
        int low = 0;
        int high = width() - 1;
        while (low <= high) {
            int middle = (low + high) >>> 1;
            int order = (isLeaf() ? nodes[middle].name() : firsts[middle]).compareTo(name);
            if (order == 0) return middle;
            if (order < 0) low = middle + 1;
            else high = middle - 1;
        }
        return high;
    }

    /** In a leaf; -1 if it is not there. */
    private int placeOf(String name) {
        int hash = name.hashCode();
        for (int i = 0; i < hashes.length; i++) {
            if (hashes[i] == hash && nodes[i].name().equals(name)) return i;
        }
        return -1;
    }

    @Nullable
    Znode get(String name) {
        Page page = this;
        while (!page.isLeaf()) page = page.pages[Math.max(page.floor(name), 0)];
        int at = page.placeOf(name);
        return at < 0 ? null : page.nodes[at];
    }

    /** On the top page: adds the znode, or replaces the one of its name. */
    Page with(Znode node) {
        Page top = put(node);
        return top.width() > FANOUT ? branch(top.halves()) : top;
    }

    /** The result may be one too wide. */
    private Page put(Znode node) {
        if (isLeaf()) return putInLeaf(node);
        int at = floor(node.name());
        int into = Math.max(at, 0);
        Page below = pages[into].put(node);
        if (below.width() > FANOUT) return branch(splice(pages, into, 1, below.halves()));
        Page[] copied = splice(pages, into, 1, new Page[] {below});
        return at < 0 ? branch(copied) : new Page(NO_NODES, NO_HASHES, firsts, copied);
    }

    private Page putInLeaf(Znode node) {
        int same = placeOf(node.name());
        if (same >= 0) return leaf(splice(nodes, same, 1, new Znode[] {node}), hashes);
        int at = floor(node.name()) + 1;
        int[] more = Arrays.copyOf(hashes, hashes.length + 1);
        System.arraycopy(hashes, at, more, at + 1, hashes.length - at);
        more[at] = node.name().hashCode();
        return leaf(splice(nodes, at, 0, new Znode[] {node}), more);
    }

    private Page removeFromLeaf(int at) {
        int[] fewer = Arrays.copyOf(hashes, hashes.length - 1);
        System.arraycopy(hashes, at + 1, fewer, at, fewer.length - at);
        return leaf(splice(nodes, at, 1, NO_NODES), fewer);
    }

    /** On the top page, and only for a name that is there. */
    Page without(String name) {
        Page top = remove(name);
        while (top.pages.length == 1) top = top.pages[0];
        return top;
    }

    private Page remove(String name) {
        if (isLeaf()) return removeFromLeaf(placeOf(name));
        int at = floor(name);
        Page below = pages[at].remove(name);
        if (below.width() == 0) return branch(splice(pages, at, 1, NO_PAGES));
        if (at > 0 && pages[at - 1].width() + below.width() <= FANOUT / 2) {
            return branch(splice(pages, at - 1, 2, new Page[] {pages[at - 1].joined(below)}));
        }
        Page[] copied = splice(pages, at, 1, new Page[] {below});
        return name.equals(firsts[at]) ? branch(copied) : new Page(NO_NODES, NO_HASHES, firsts, copied);
    }

    private Page[] halves() {
        return new Page[] {part(0, width() / 2), part(width() / 2, width())};
    }

    private Page part(int from, int to) {
        return isLeaf() ? leaf(Arrays.copyOfRange(nodes, from, to)) : branch(Arrays.copyOfRange(pages, from, to));
    }

    private Page joined(Page next) {
        return isLeaf()
                ? leaf(splice(nodes, nodes.length, 0, next.nodes))
                : branch(splice(pages, pages.length, 0, next.pages));
    }

    private static <T> T[] splice(T[] items, int at, int removed, T[] added) {
        T[] spliced = Arrays.copyOf(items, items.length - removed + added.length);
        System.arraycopy(added, 0, spliced, at, added.length);
        System.arraycopy(items, at + removed, spliced, at + added.length, items.length - at - removed);
        return spliced;
    }

    /** Adds, in order, the znodes whose names come after the given one, until the list has {@code limit}. */
    void collect(String after, int limit, List<Znode> found) {
        int at = floor(after);
        for (int i = at + 1; i < nodes.length && found.size() < limit; i++) found.add(nodes[i]);
        for (int i = Math.max(at, 0); i < pages.length && found.size() < limit; i++)
            pages[i].collect(after, limit, found);
    }

    /** In order, the branches just above the leaves; or this page, if it is a leaf. */
    void forEachLow(Consumer<Page> action) {
        if (isLeaf() || pages[0].isLeaf()) action.accept(this);
        else for (Page page : pages) page.forEachLow(action);
    }
}
