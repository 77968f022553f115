package dev.muster.acceptance.history;

import static java.util.function.Function.identity;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Counts the marks that writes have left on a replica, in a change log or as entries that nobody removes. This finds
 * what {@link Linearizability} cannot: a write that was lost or repeated, and overwritten before anyone looked.
 */
public final class LostWrites {
    private LostWrites() {}

    /**
     * An acknowledged write must be found once, an unknown one at most once, and nothing else at all.
     *
     * @param writes those that leave a mark if they take effect
     * @param markOf different for each write
     * @param found the marks on a replica that has caught up with every acknowledged write
     */
    public static <I, O> List<Finding> check(
            List<Operation<I, O>> writes, Function<I, String> markOf, String replica, List<String> found) {
        Map<String, Long> counts = found.stream().collect(groupingBy(identity(), TreeMap::new, counting()));
        List<Finding> findings = new ArrayList<>();
        for (Operation<I, O> write : writes) {
            Long removed = counts.remove(markOf.apply(write.input()));
            long count = removed == null ? 0 : removed;
            String evidence = "%s has %d of %s".formatted(replica, count, write);
            if (count == 0 && write.answer() instanceof Answer.Ok) {
                findings.add(new Finding(Finding.Kind.LOST, write.key(), evidence));
            } else if (count > 0 && write.answer() instanceof Answer.Failed) {
                findings.add(new Finding(Finding.Kind.UNEXPECTED, write.key(), evidence));
            } else if (count > 1) {
                findings.add(new Finding(Finding.Kind.APPLIED_TWICE, write.key(), evidence));
            }
        }
        for (String mark : counts.keySet()) {
            findings.add(new Finding(Finding.Kind.UNEXPECTED, mark, replica + " has it, but no write explains it"));
        }
        return findings;
    }
}
