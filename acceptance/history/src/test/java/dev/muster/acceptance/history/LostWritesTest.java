package dev.muster.acceptance.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class LostWritesTest {
    private final List<Operation<Command, String>> writes =
            Script.of("1-2 put acked -> done", "3-4 put unsure -> unknown", "5-6 put refused -> failed");

    @Test
    void anUnknownWriteMayBeThereOrNot() {
        assertThat(check("acked")).isEmpty();
        assertThat(check("unsure", "acked")).isEmpty();
    }

    @Test
    void anAcknowledgedWriteMustBeThere() {
        assertThat(check("unsure")).containsExactly(Finding.Kind.LOST);
    }

    @Test
    void noWriteMayBeThereTwice() {
        assertThat(check("acked", "acked")).containsExactly(Finding.Kind.APPLIED_TWICE);
        assertThat(check("unsure", "acked", "unsure")).containsExactly(Finding.Kind.APPLIED_TWICE);
    }

    @Test
    void nothingElseMayBeThere() {
        assertThat(check("acked", "refused")).containsExactly(Finding.Kind.UNEXPECTED);
        assertThat(check("acked", "invented")).containsExactly(Finding.Kind.UNEXPECTED);
    }

    private List<Finding.Kind> check(String... found) {
        return LostWrites.check(writes, Command::value, "n1", List.of(found)).stream()
                .map(Finding::kind)
                .toList();
    }
}
