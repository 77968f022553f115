package dev.muster.acceptance.history;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Looks for a legal order of one key's operations, breadth first, so that a rejection costs no more than a pass. Two
 * rules keep it small, and neither can lose an order. A read that fits is placed at once, as it changes nothing and only
 * frees others. And of two positions that differ only in the unknown writes that they have spent, the one that has spent
 * a subset can do all that the other can.
 */
final class Search<S, I, O> {
    private static final int STEPS_SHOWN = 8;
    private static final int NEIGHBOURS_SHOWN = 30;

    /** The state, and the acknowledged operations that are still to be placed. */
    private record Progress<S>(S state, BitSet left) {}

    private record Step<S>(int operation, S state, @Nullable Step<S> previous) {}

    private record Position<S>(
            Progress<S> progress,
            int leftCount,
            BitSet spent,
            @Nullable Step<S> last) {}

    private final Model<S, I, O> model;
    private final String key;
    private final List<Operation<I, O>> all;
    /** First the acknowledged operations in the order of their ends, then the unknown ones. Bit sets index this. */
    private final List<Operation<I, O>> operations = new ArrayList<>();

    private final List<BitSet> predecessors = new ArrayList<>();
    private final int acknowledged;

    Search(Model<S, I, O> model, String key, List<Operation<I, O>> all) {
        this.model = model;
        this.key = key;
        this.all = all;
        all.stream()
                .filter(operation -> operation.answer() instanceof Answer.Ok)
                .sorted(comparingLong(Operation::endNanos))
                .forEach(operations::add);
        acknowledged = operations.size();
        all.stream()
                .filter(operation -> operation.answer() instanceof Answer.Unknown)
                .forEach(operations::add);
        for (Operation<I, O> operation : operations) {
            var before = new BitSet();
            for (int i = 0; i < acknowledged; i++) {
                if (operation.mustFollow(operations.get(i))) before.set(i);
            }
            predecessors.add(before);
        }
    }

    Optional<Finding> run(int maxPositions) {
        Queue<Position<S>> queue = new PriorityQueue<>(comparingInt((Position<S> position) -> -position.leftCount())
                .thenComparingInt(position -> position.spent().cardinality()));
        var everything = new BitSet();
        everything.set(0, acknowledged);
        Position<S> furthest = placeReads(model.initial(), everything, new BitSet(), null);
        queue.add(furthest);
        Map<Progress<S>, List<BitSet>> seen = new HashMap<>();
        int level = acknowledged;
        for (int visited = 0; !queue.isEmpty(); visited++) {
            Position<S> position = queue.remove();
            if (position.leftCount() == 0) return Optional.empty();
            if (visited + queue.size() >= maxPositions) {
                return finding(Finding.Kind.UNDECIDED, "gave up after " + maxPositions + " positions at", furthest);
            }
            // The queue never returns to a level, so what was seen there can go.
            if (position.leftCount() < level) seen = new HashMap<>();
            level = position.leftCount();
            List<BitSet> rivals = seen.computeIfAbsent(position.progress(), unused -> new ArrayList<>());
            if (rivals.stream().anyMatch(spent -> spent.stream().allMatch(position.spent()::get))) continue;
            rivals.add(position.spent());
            if (firstLeft(position) > firstLeft(furthest)) furthest = position;
            placeEachWrite(position, queue);
        }
        return finding(Finding.Kind.NO_LEGAL_ORDER, "no order has a place for", furthest);
    }

    private void placeEachWrite(Position<S> from, Queue<Position<S>> queue) {
        Progress<S> progress = from.progress();
        for (int i = firstLeft(from); i < operations.size(); i++) {
            boolean open =
                    i < acknowledged ? progress.left().get(i) : !from.spent().get(i - acknowledged);
            if (!open || operations.get(i).isRead() || !fits(i, progress.state(), progress.left())) continue;
            var left = (BitSet) progress.left().clone();
            var spent = (BitSet) from.spent().clone();
            if (i < acknowledged) left.clear(i);
            else spent.set(i - acknowledged);
            S state = model.next(progress.state(), operations.get(i).input());
            queue.add(placeReads(state, left, spent, new Step<>(i, state, from.last())));
        }
    }

    /** One pass is enough, because whatever an operation must follow has a lower index. */
    private Position<S> placeReads(S state, BitSet left, BitSet spent, @Nullable Step<S> last) {
        for (int i = left.nextSetBit(0); i >= 0; i = left.nextSetBit(i + 1)) {
            if (operations.get(i).isRead() && fits(i, state, left)) left.clear(i);
        }
        return new Position<>(new Progress<>(state, left), left.cardinality(), spent, last);
    }

    private boolean fits(int index, S state, BitSet left) {
        if (predecessors.get(index).intersects(left)) return false;
        Operation<I, O> operation = operations.get(index);
        return !(operation.answer() instanceof Answer.Ok<O> ok) || model.allows(state, operation.input(), ok.output());
    }

    private int firstLeft(Position<S> position) {
        return position.progress().left().nextSetBit(0);
    }

    private Optional<Finding> finding(Finding.Kind kind, String verdict, Position<S> furthest) {
        Operation<I, O> stuck = operations.get(firstLeft(furthest));
        Deque<String> lines = new ArrayDeque<>();
        for (Step<S> step = furthest.last(); step != null && lines.size() < STEPS_SHOWN; step = step.previous()) {
            lines.addFirst("  " + operations.get(step.operation()) + ", leaving '" + step.state() + "'");
        }
        lines.addFirst(verdict + "\n  " + stuck + "\nThe last writes of an order that places all that ended earlier:");
        lines.add("The last operations to begin before it ended:");
        List<Operation<I, O>> begun = all.stream()
                .filter(operation -> operation.startNanos() <= stuck.endNanos())
                .sorted(comparingLong(Operation::startNanos))
                .toList();
        begun.stream()
                .skip(Math.max(0, begun.size() - NEIGHBOURS_SHOWN))
                .forEach(operation -> lines.add("  " + operation));
        return Optional.of(new Finding(kind, key, String.join("\n", lines)));
    }
}
