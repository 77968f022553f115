package dev.muster.nacos.grpc.fuzzy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.access.Resource;
import dev.muster.nacos.grpc.fuzzy.Directory.Presence;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MatchesTest {
    /** A directory, a client, and the matches between them. */
    private static final class World {
        final Set<Resource> existing = new LinkedHashSet<>();
        final Set<Resource> client = new HashSet<>();
        final List<Notice.Kind> heard = new ArrayList<>();
        Presence missing = Presence.ABSENT;
        final Matches matches = new Matches(key -> existing.contains(key) ? Presence.PRESENT : missing);

        List<Resource> scan() {
            return existing.stream().limit(Matches.LIMIT + 1).toList();
        }

        void toggle(Resource key) {
            if (!existing.remove(key)) existing.add(key);
            matches.changed(key);
        }

        boolean deliver() {
            Notice notice = matches.next();
            if (notice == null) return false;
            heard.add(notice.kind());
            if (notice.kind() == Notice.Kind.REMOVED) notice.keys().forEach(client::remove);
            else client.addAll(notice.keys());
            return true;
        }

        void settle() {
            while (true) {
                if (deliver()) continue;
                if (!matches.takeScanWish()) return;
                matches.scanned(scan());
            }
        }

        void watch(boolean initializing) {
            matches.reported(List.copyOf(client), initializing);
            matches.scanned(scan());
            settle();
        }
    }

    @Test
    void aWatchWithNoMatchIsStillCompleted() {
        var world = new World();
        world.watch(true);
        assertThat(world.heard).containsExactly(Notice.Kind.COMPLETE);
    }

    @Test
    void aClientThatReturnsHearsOnlyTheDifference() {
        var world = new World();
        world.client.addAll(List.of(key(1), key(2)));
        world.existing.addAll(List.of(key(2), key(3)));
        world.watch(false);
        world.watch(false);
        assertThat(world.heard).containsExactly(Notice.Kind.REMOVED, Notice.Kind.LATER_BATCH);
        assertThat(world.client).containsExactlyInAnyOrder(key(2), key(3));
    }

    @Test
    void aNodeThatMayBeBehindTakesNothingAway() {
        var world = new World();
        world.client.add(key(1));
        world.missing = Presence.UNSURE;
        world.watch(false);
        assertThat(world.heard).isEmpty();

        world.missing = Presence.ABSENT;
        world.matches.checkUnsureAgain();
        world.settle();
        assertThat(world.client).isEmpty();
    }

    @Property(tries = 60, seed = "5")
    void aSlowClientEndsWithAllThatExistsOrAsMuchAsFits(@ForAll long seed) {
        var random = new Random(seed);
        var world = new World();
        int names = List.of(10, 1000, 6000).get(random.nextInt(3));
        int slowness = List.of(1, 5, 10_000).get(random.nextInt(3));
        world.watch(true);
        List<Resource> scanning = null;
        for (int step = 0; step < 4000; step++) {
            world.toggle(key(random.nextInt(names)));
            if (random.nextInt(slowness) == 0) world.deliver();
            if (random.nextInt(300) != 0) continue;
            if (scanning == null) {
                world.matches.reported(List.copyOf(world.client), false);
                scanning = world.scan();
            } else {
                world.matches.scanned(scanning);
                scanning = null;
            }
        }
        if (scanning != null) world.matches.scanned(scanning);
        world.settle();

        assertThat(world.existing.containsAll(world.client)).isTrue();
        assertThat(world.client).hasSize(Math.min(Matches.LIMIT, world.existing.size()));
    }

    @ParameterizedTest
    @CsvSource({
        "public>>*>>*, true",
        ">>g>>name1, true",
        "public>>g*>>na*, true",
        "public>>*g>>*e1, true",
        "public>>g>>*am*, true",
        "public>>g>>name, false",
        "public>>G>>*, false",
        "other>>*>>*, false"
    })
    void aStarStandsForAnythingAtItsEnd(String pattern, boolean matches) {
        assertThat(new FuzzyPattern(pattern).matches(key(1))).isEqualTo(matches);
    }

    @ParameterizedTest
    @CsvSource({"public>>g>>n*1", "*>>g>>n", "public>>g", "public>>>>n"})
    void aPatternThatCouldNeverMatchIsRefused(String pattern) {
        assertThatThrownBy(() -> new FuzzyPattern(pattern)).hasMessageContaining("groupKeyPattern");
    }

    private static Resource key(int number) {
        return new Resource(Resource.Kind.CONFIG, "public", "g", "name" + number);
    }
}
