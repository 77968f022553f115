package dev.muster.acceptance.history;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.List;
import java.util.TreeMap;

/**
 * Checks that each key's operations have one order that fits the model and keeps every {@link Promise}. With only
 * writes and linearizable reads, that is linearizability. Operations that span keys must be recorded under one key.
 */
public final class Linearizability {
    /** Takes seconds and a few hundred megabytes at worst, for a key with a few thousand operations. */
    private static final int POSITIONS_PER_KEY = 1_000_000;

    private Linearizability() {}

    /** At most one finding for each key; none if the history passes. */
    public static <S, I, O> List<Finding> check(Model<S, I, O> model, List<Operation<I, O>> history) {
        return check(model, history, POSITIONS_PER_KEY);
    }

    static <S, I, O> List<Finding> check(Model<S, I, O> model, List<Operation<I, O>> history, int positionsPerKey) {
        return history.stream().collect(groupingBy(Operation::key, TreeMap::new, toList())).entrySet().stream()
                .flatMap(key -> new Search<>(model, key.getKey(), key.getValue()).run(positionsPerKey).stream())
                .toList();
    }
}
