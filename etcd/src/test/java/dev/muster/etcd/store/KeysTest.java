package dev.muster.etcd.store;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.assertj.core.util.introspection.FieldSupport;

class KeysTest {
    private static byte[] key(int number) {
        return ByteBuffer.allocate(4).putInt(number).array();
    }

    @Property(seed = "1", tries = 3)
    void behavesAsASortedMapUnderSmallAndLargeChanges(@ForAll long seed) {
        Random random = new Random(seed);
        TreeMap<Integer, Version> model = new TreeMap<>();
        Keys keys = Keys.NONE;
        for (int step = 0; step < 300; step++) {
            Keys earlier = keys;
            List<Version> earlierVersions = List.copyOf(model.values());
            boolean adds = random.nextInt(300) > step;
            int stride = 1 + random.nextInt(2) * random.nextInt(50);
            List<Version> batch = new ArrayList<>();
            for (int number = random.nextInt(5000), left = random.nextInt(1 << random.nextInt(13));
                    left > 0 && number < 6000;
                    left--, number += stride) {
                Version version = Version.deletion(key(number), step, 0);
                batch.add(version);
                if (adds) model.put(number, version);
                else model.remove(number);
            }
            keys = adds ? keys.with(batch) : keys.without(batch);

            assertThat(keys.all().equals(List.copyOf(model.values()))).isTrue();
            assertThat(earlier.all().equals(earlierVersions)).isTrue();
            for (int probe = 0; probe < 20; probe++) {
                int from = random.nextInt(6000);
                assertThat(keys.get(key(from))).isSameAs(model.get(from));
                assertThat(keys.in(new Span(ByteString.copyFrom(key(from)), ByteString.copyFrom(key(from + 70)))))
                        .isEqualTo(List.copyOf(model.subMap(from, from + 70).values()));
            }
        }
        assertThat(keys.without(keys.all()).all()).isEmpty();
    }

    @Example
    void aBoundKeepsNoKeyThatIsGone() {
        List<Version> all = new ArrayList<>();
        for (int number = 0; number < 64; number++) all.add(Version.deletion(key(number), 1, 0));
        Keys twoPages = Keys.NONE.with(all);
        Version replacement = Version.deletion(key(32), 2, 0);

        assertThat(bound(twoPages)).isSameAs(all.get(32).key);
        assertThat(bound(twoPages.without(List.of(all.get(32))))).isSameAs(all.get(33).key);
        assertThat(bound(twoPages.with(List.of(replacement)))).isSameAs(replacement.key);
    }

    private static byte[] bound(Keys keys) {
        return FieldSupport.extraction().fieldValue("bounds", byte[][].class, keys)[0];
    }
}
