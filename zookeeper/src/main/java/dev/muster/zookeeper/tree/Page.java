package dev.muster.zookeeper.tree;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A page of an immutable B-tree of siblings, sorted by name. A change copies one page on each level, and a znode costs one
 * reference. A leaf has no pages; a branch has the first znode's name for each of its pages.
 */
final class Page {
    private static final int FANOUT = 32;
    private static final Znode[] NO_NODES = {};
    private static final String[] NO_NAMES = {};
    private static final Page[] NO_PAGES = {};
    static final Page EMPTY = leaf(NO_NODES);

    private final Znode[] nodes;
    private final String[] firsts;
    private final Page[] pages;

    private Page(Znode[] nodes, String[] firsts, Page[] pages) {
        this.nodes = nodes;
        this.firsts = firsts;
        this.pages = pages;
    }

    private static Page leaf(Znode[] nodes) {
        return new Page(nodes, NO_NAMES, NO_PAGES);
    }

    private static Page branch(Page[] pages) {
        String[] firsts = new String[pages.length];
        for (int i = 0; i < pages.length; i++) firsts[i] = pages[i].first();
        return new Page(NO_NODES, firsts, pages);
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

    @Nullable
    Znode get(String name) {
        int at = floor(name);
        if (at < 0) return null;
        if (!isLeaf()) return pages[at].get(name);
        return nodes[at].name().equals(name) ? nodes[at] : null;
    }

    /** On the top page: adds the znode, or replaces the one of its name. */
    Page with(Znode node) {
        Page top = put(node);
        return top.width() > FANOUT ? branch(top.halves()) : top;
    }

    /** The result may be one too wide. */
    private Page put(Znode node) {
        int at = floor(node.name());
        if (isLeaf()) {
            boolean replaces = at >= 0 && nodes[at].name().equals(node.name());
            return leaf(splice(nodes, replaces ? at : at + 1, replaces ? 1 : 0, new Znode[] {node}));
        }
        int into = Math.max(at, 0);
        Page below = pages[into].put(node);
        if (below.width() > FANOUT) return branch(splice(pages, into, 1, below.halves()));
        Page[] copied = splice(pages, into, 1, new Page[] {below});
        return at < 0 ? branch(copied) : new Page(NO_NODES, firsts, copied);
    }

    /** On the top page, and only for a name that is there. */
    Page without(String name) {
        Page top = remove(name);
        while (top.pages.length == 1) top = top.pages[0];
        return top;
    }

    private Page remove(String name) {
        int at = floor(name);
        if (isLeaf()) return leaf(splice(nodes, at, 1, NO_NODES));
        Page below = pages[at].remove(name);
        if (below.width() == 0) return branch(splice(pages, at, 1, NO_PAGES));
        if (at > 0 && pages[at - 1].width() + below.width() <= FANOUT / 2) {
            return branch(splice(pages, at - 1, 2, new Page[] {pages[at - 1].joined(below)}));
        }
        return branch(splice(pages, at, 1, new Page[] {below}));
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
}
