package dev.muster.acceptance.history;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class SequencesTest {
    @Test
    void aGapARepeatAndASwapAreFound() {
        assertThat(Sequences.gapless("watcher", List.of(4L, 5L, 6L))).isEmpty();
        assertThat(Sequences.gapless("watcher", List.of(4L, 5L, 7L)))
                .map(Finding::toString)
                .containsExactly("OUT_OF_SEQUENCE for watcher: 7 follows 5 in [4, 5, 7]");
        assertThat(Sequences.gapless("watcher", List.of(4L, 5L, 5L))).hasSize(1);
        assertThat(Sequences.gapless("watcher", List.of(5L, 4L, 6L))).hasSize(1);
    }

    @Test
    void aWatcherThatMaySkipMustNotGoBack() {
        assertThat(Sequences.neverBack("watcher", List.of(4L, 4L, 9L))).isEmpty();
        assertThat(Sequences.neverBack("watcher", List.of(4L, 9L, 8L))).hasSize(1);
    }
}
