package dev.muster.etcd.watch;

import dev.muster.etcd.store.Span;
import dev.muster.etcd.store.Version;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds the spans that hold a key, in logarithmic time for each: a treap by start, whose nodes know how far their subtree reaches. */
final class SpanIndex<T> {
    private @Nullable Entry<T> root;
    private long added;

    static final class Entry<T> {
        private final Span span;
        private final T value;
        private final long number;
        private final int priority = ThreadLocalRandom.current().nextInt();
        private Span furthest;
        private @Nullable Entry<T> left;
        private @Nullable Entry<T> right;

        private Entry(Span span, T value, long number) {
            this.span = span;
            this.value = value;
            this.number = number;
            furthest = span;
        }

        private boolean isBefore(Entry<T> other) {
            int order = Span.compareStarts(span, other.span);
            return order != 0 ? order < 0 : number < other.number;
        }

        private Entry<T> over(@Nullable Entry<T> newLeft, @Nullable Entry<T> newRight) {
            left = newLeft;
            right = newRight;
            furthest = span;
            if (newLeft != null && Span.compareEnds(newLeft.furthest, furthest) > 0) furthest = newLeft.furthest;
            if (newRight != null && Span.compareEnds(newRight.furthest, furthest) > 0) furthest = newRight.furthest;
            return this;
        }
    }

    Entry<T> add(Span span, T value) {
        Entry<T> entry = new Entry<>(span, value, added++);
        root = insert(root, entry);
        return entry;
    }

    void remove(Entry<T> entry) {
        root = remove(root, entry);
    }

    /** The action must not change the index. */
    void forEachHolding(Version version, Consumer<T> action) {
        visit(root, version, action);
    }

    private static <T> void visit(@Nullable Entry<T> top, Version version, Consumer<T> action) {
        for (Entry<T> node = top; node != null && node.furthest.endsAfter(version); node = node.right) {
            visit(node.left, version, action);
            if (node.span.startsAfter(version)) return;
            if (node.span.endsAfter(version)) action.accept(node.value);
        }
    }

    private static <T> Entry<T> insert(@Nullable Entry<T> node, Entry<T> entry) {
        if (node == null) return entry;
        if (entry.isBefore(node)) {
            Entry<T> left = insert(node.left, entry);
            return left.priority > node.priority
                    ? left.over(left.left, node.over(left.right, node.right))
                    : node.over(left, node.right);
        }
        Entry<T> right = insert(node.right, entry);
        return right.priority > node.priority
                ? right.over(node.over(node.left, right.left), right.right)
                : node.over(node.left, right);
    }

    private static <T> @Nullable Entry<T> remove(@Nullable Entry<T> node, Entry<T> entry) {
        if (node == null) return null;
        if (node.number == entry.number) return join(node.left, node.right);
        return entry.isBefore(node)
                ? node.over(remove(node.left, entry), node.right)
                : node.over(node.left, remove(node.right, entry));
    }

    private static <T> @Nullable Entry<T> join(@Nullable Entry<T> left, @Nullable Entry<T> right) {
        if (left == null) return right;
        if (right == null) return left;
        return left.priority > right.priority
                ? left.over(left.left, join(left.right, right))
                : right.over(join(left, right.left), right.right);
    }
}
