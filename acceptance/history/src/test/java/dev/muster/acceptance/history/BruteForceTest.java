package dev.muster.acceptance.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

/** Compares the search with one that tries every order and takes no short cut. */
class BruteForceTest {
    private static final List<String> VALUES = List.of("a", "b", "c");
    private static final List<Promise> READS =
            List.of(Promise.LINEARIZABLE_READ, Promise.FRESH_READ, Promise.LOCAL_READ);

    private final Register model = new Register();

    @Property(tries = 5000, seed = "1")
    void theVerdictsAgree(@ForAll Random random) {
        List<Operation<Command, String>> history = history(random);
        boolean legal = canFinish(
                model.initial(),
                history.stream()
                        .filter(operation -> !(operation.answer() instanceof Answer.Failed))
                        .toList());

        assertThat(Linearizability.check(model, history))
                .as(history::toString)
                .extracting(Finding::kind)
                .isEqualTo(legal ? List.of() : List.of(Finding.Kind.NO_LEGAL_ORDER));
        Statistics.collect(legal);
        Statistics.coverage(coverage -> {
            coverage.check(true).percentage(share -> share > 25);
            coverage.check(false).percentage(share -> share > 25);
        });
    }

    private boolean canFinish(String state, List<Operation<Command, String>> left) {
        if (left.stream().noneMatch(operation -> operation.answer() instanceof Answer.Ok)) return true;
        for (Operation<Command, String> first : left) {
            if (left.stream().anyMatch(first::mustFollow)) continue;
            if (first.answer() instanceof Answer.Ok<String> ok && !model.allows(state, first.input(), ok.output()))
                continue;
            var rest = new ArrayList<>(left);
            rest.remove(first);
            if (canFinish(model.next(state, first.input()), rest)) return true;
        }
        return false;
    }

    /** A run of a register that now and then slips into another state, so that many histories are just barely wrong. */
    private List<Operation<Command, String>> history(Random random) {
        List<Operation<Command, String>> history = new ArrayList<>();
        String state = model.initial();
        for (int time = 0, end = 2 * (4 + random.nextInt(6)); time < end; time += 2) {
            if (random.nextInt(3) == 0) state = value(random);
            Command command = switch (random.nextInt(7)) {
                case 0 -> new Command.Remove();
                case 1 -> new Command.Put(value(random));
                case 2, 3 -> new Command.Swap(value(random), value(random));
                default -> new Command.Get();
            };
            Answer<String> answer = answer(random, state, command);
            history.add(new Operation<>("k", command, answer, time - random.nextInt(5), time + random.nextInt(5)));
            if (answer instanceof Answer.Ok || random.nextBoolean()) state = model.next(state, command);
        }
        Collections.shuffle(history, random);
        return history;
    }

    private Answer<String> answer(Random random, String state, Command command) {
        Promise promise = Promise.WRITE;
        if (command instanceof Command.Get) promise = READS.get(random.nextInt(READS.size()));
        else if (random.nextInt(3) == 0) return new Answer.Unknown<>("no reply");
        else if (random.nextInt(10) == 0) return new Answer.Failed<>("refused");
        return new Answer.Ok<>(model.answer(state, command), promise, "n" + random.nextInt(2));
    }

    private static String value(Random random) {
        return VALUES.get(random.nextInt(VALUES.size()));
    }
}
