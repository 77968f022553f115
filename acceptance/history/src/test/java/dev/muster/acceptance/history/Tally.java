package dev.muster.acceptance.history;

import static dev.muster.acceptance.harness.Await.eventually;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** Keeps a history from passing because it says too little. */
public final class Tally {
    private static final long ENOUGH = 10;

    private Tally() {}

    public static <I, O> void awaitEnough(
            History<I, O> history, Function<Operation<I, O>, String> kindOf, List<String> needed) {
        eventually(() -> {
            Map<String, Long> tally =
                    history.operations().stream().collect(groupingBy(kindOf, TreeMap::new, counting()));
            assertThat(needed)
                    .as("among %s", tally)
                    .allMatch(kind -> tally.getOrDefault(kind, 0L) >= ENOUGH, "seen " + ENOUGH + " times");
        });
    }
}
