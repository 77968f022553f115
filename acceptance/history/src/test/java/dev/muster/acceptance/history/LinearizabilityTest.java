package dev.muster.acceptance.history;

import static dev.muster.acceptance.history.Finding.Kind.NO_LEGAL_ORDER;
import static dev.muster.acceptance.history.Finding.Kind.UNDECIDED;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class LinearizabilityTest {
    @Test
    void overlappingWritesTakeEitherOrderButOnlyOne() {
        accepts("1-4 put a -> done", "2-3 put b -> done", "5-6 get -> a");
        accepts("1-4 put a -> done", "2-3 put b -> done", "5-6 get -> b");
        rejects("1-4 put a -> done", "2-3 put b -> done", "5-6 get -> a", "7-8 get -> b");
    }

    @Test
    void aStaleReadIsRejected() {
        accepts("1-2 put a -> done", "3-5 put b -> done", "5-6 get -> a");
        rejects("1-2 put a -> done", "3-4 put b -> done", "5-6 get -> a");
        rejects("1-2 put a -> done", "3-4 remove -> done", "5-6 get -> a");
    }

    @Test
    void aLostWriteIsRejected() {
        rejects("1-2 put a -> done", "3-4 get -> absent");
        rejects("1-2 put a -> done", "3-4 put b -> done", "5-6 swap a c -> done");
    }

    @Test
    void aWriteThatIsAppliedTwiceIsRejected() {
        rejects("1-9 put a -> done", "2-3 get -> a", "4-5 put b -> done", "6-7 get -> a");
        rejects("1-2 put a -> unknown", "3-4 get -> a", "5-6 put b -> done", "7-8 get -> a");
    }

    @Test
    void aCompareAndSetHasExactlyOneWinner() {
        accepts("1-2 put a -> done", "3-6 swap a b -> mismatch", "4-5 swap a c -> done");
        rejects("1-2 put a -> done", "3-6 swap a b -> done", "4-5 swap a c -> done");
        rejects("1-2 put a -> done", "3-6 swap a b -> mismatch", "4-5 swap a c -> mismatch");
    }

    @Test
    void aRefusedWriteMustHaveNoEffect() {
        accepts("1-2 put a -> failed", "3-4 get -> absent");
        rejects("1-2 put a -> failed", "3-4 get -> a");
        rejects("1-2 put a -> done", "3-4 put b -> failed", "5-6 swap a c -> mismatch");
    }

    @Test
    void anUnknownWriteTakesEffectLateOrNeverButNotEarly() {
        accepts("1-2 put a -> unknown", "3-4 get -> absent");
        accepts("1-2 put a -> unknown", "3-4 put b -> done", "5-6 get -> b", "7-8 get -> a");
        accepts("1-2 put a -> done", "3-4 put b -> unknown", "5-6 swap a c -> mismatch");
        accepts("1-2 put a -> done", "3-4 swap b c -> unknown", "5-6 swap a b -> unknown", "7-8 get -> c");
        rejects("1-2 get -> a", "3-4 put a -> unknown");
    }

    @Test
    void aFreshReadShowsWhatWasAcknowledgedButMayLagOtherReplicas() {
        rejects("1-2 put a -> done n1", "3-4 get -> absent n2 fresh");
        accepts("1-9 put a -> done n1", "2-3 get -> a n2 fresh", "4-5 get -> absent n3 fresh");
        rejects("1-9 put a -> done n1", "2-3 get -> a n2 fresh", "4-5 get -> absent n2 fresh");
        rejects("1-9 put a -> done n1", "2-3 get -> a n2", "4-5 get -> absent n3");
    }

    @Test
    void aLocalReadMayBeOldButNeverGoesBackOnItsReplica() {
        accepts("1-2 put a -> done", "3-4 put b -> done", "5-6 get -> b n2 local", "7-8 get -> a n3 local");
        rejects("1-2 put a -> done", "3-4 put b -> done", "5-6 get -> b n2 local", "7-8 get -> a n2 local");
        rejects("1-2 put a -> done n1", "3-4 put b -> done n2", "5-6 get -> a n2 local");
    }

    @Test
    void aLocalReadShowsOnlyWhatWasWritten() {
        rejects("1-2 put a -> done", "3-4 get -> x n2 local");
        rejects("1-2 put a -> failed", "3-4 get -> a n2 local");
        rejects("1-2 get -> a n2 local", "3-4 put a -> done");
        rejects("1-2 put a -> done", "3-4 swap x b -> mismatch", "5-6 get -> b n2 local");
    }

    @Test
    void replicasMustAgreeOnTheOrderOfWrites() {
        rejects(
                "1-2 put a -> done",
                "1-2 put b -> done",
                "3-4 get -> a n2 local",
                "5-6 get -> b n2 local",
                "3-4 get -> b n3 local",
                "5-6 get -> a n3 local");
    }

    @Test
    void keysAreCheckedApart() {
        assertThat(check("1-2 x:put a -> done", "3-4 y:get -> absent", "5-6 z:get -> a"))
                .extracting(Finding::key)
                .containsExactly("z");
    }

    @Test
    void theCounterExampleShowsTheOperationAndWhatLedToIt() {
        var findings = check("1-2 put a -> done", "3-4 put b -> failed", "5-6 get -> b", "7-8 put c -> done");
        assertThat(findings).singleElement().hasToString("""
                NO_LEGAL_ORDER for k: no order has a place for
                  5.0000 to 6.0000 s  k  Get[] -> 'b' (LINEARIZABLE_READ on n1)
                The last writes of an order that places all that ended earlier:
                  1.0000 to 2.0000 s  k  Put[value=a] -> 'done' (WRITE on n1), leaving 'a'
                The last operations to begin before it ended:
                  1.0000 to 2.0000 s  k  Put[value=a] -> 'done' (WRITE on n1)
                  3.0000 to 4.0000 s  k  Put[value=b] -> failed: refused
                  5.0000 to 6.0000 s  k  Get[] -> 'b' (LINEARIZABLE_READ on n1)""");
    }

    @Test
    void givingUpIsNoPass() {
        var history = Script.of(IntStream.range(0, 8)
                .mapToObj(i -> "1-2 put v" + i + " -> done")
                .toArray(String[]::new));
        assertThat(Linearizability.check(new Register(), history, 100))
                .extracting(Finding::kind)
                .containsExactly(UNDECIDED);
        assertThat(Linearizability.check(new Register(), history)).isEmpty();
    }

    @Test
    void manyUnknownWritesDoNotKeepItFromAVerdict() {
        List<String> lines = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            lines.add("%d-%d put u%d -> unknown".formatted(4 * i, 4 * i + 1, i));
            lines.add("%d-%d put v%d -> done".formatted(4 * i + 2, 4 * i + 3, i));
        }
        lines.add("200-201 get -> u7");
        accepts(lines.toArray(String[]::new));
        lines.add("202-203 get -> v39");
        rejects(lines.toArray(String[]::new));
    }

    private static void accepts(String... lines) {
        assertThat(check(lines)).isEmpty();
    }

    private static void rejects(String... lines) {
        assertThat(check(lines)).extracting(Finding::kind).containsExactly(NO_LEGAL_ORDER);
    }

    private static List<Finding> check(String... lines) {
        return Linearizability.check(new Register(), Script.of(lines));
    }
}
