package dev.muster.sql.copy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.LongRange;
import net.jqwik.api.constraints.Size;

class HistoryCursorTest {
    @Property(seed = "1", tries = 300)
    void itAsksForExactlyTheIdsThatItHasNotSeen(
            @ForAll @Size(max = 60) List<@LongRange(min = 1, max = 80) Long> commits) {
        HistoryCursor cursor = new HistoryCursor(0);
        Set<Long> seen = new HashSet<>();
        for (long id : commits) {
            cursor.saw(id, 0);
            seen.add(id);
        }
        assertThat(cursor.gaps(0).entrySet().stream()
                        .flatMap(gap -> LongStream.rangeClosed(gap.getKey(), gap.getValue())
                                .boxed()))
                .isEqualTo(LongStream.rangeClosed(1, cursor.last())
                        .filter(id -> !seen.contains(id))
                        .boxed()
                        .toList());
    }

    @Example
    void gapsAreBoundedInNumberAndAge() {
        HistoryCursor cursor = new HistoryCursor(0);
        for (long id = 2; id <= 4000; id += 2) cursor.saw(id, 0);

        assertThat(cursor.gaps(0)).hasSize(HistoryCursor.MAX_GAPS).containsKey(3999L);
        assertThat(cursor.gaps(HistoryCursor.GAP_NANOS + 1)).isEmpty();
    }
}
