package dev.muster.acceptance.history;

import java.util.List;
import java.util.function.LongPredicate;

/** Checks the numbers that one watcher was told, in the order that it was told them. */
public final class Sequences {
    private static final int NEIGHBOURS_SHOWN = 5;

    private Sequences() {}

    /** Each is one more than the one before it. */
    public static List<Finding> gapless(String watcher, List<Long> told) {
        return check(watcher, told, step -> step == 1);
    }

    /** None is less than the one before it. */
    public static List<Finding> neverBack(String watcher, List<Long> told) {
        return check(watcher, told, step -> step >= 0);
    }

    private static List<Finding> check(String watcher, List<Long> told, LongPredicate allowed) {
        for (int i = 1; i < told.size(); i++) {
            if (allowed.test(told.get(i) - told.get(i - 1))) continue;
            List<Long> around =
                    told.subList(Math.max(0, i - NEIGHBOURS_SHOWN), Math.min(told.size(), i + NEIGHBOURS_SHOWN));
            String evidence = "%d follows %d in %s".formatted(told.get(i), told.get(i - 1), around);
            return List.of(new Finding(Finding.Kind.OUT_OF_SEQUENCE, watcher, evidence));
        }
        return List.of();
    }
}
