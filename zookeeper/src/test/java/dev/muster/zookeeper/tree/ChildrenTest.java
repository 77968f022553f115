package dev.muster.zookeeper.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.zookeeper.acl.Acl;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ChildrenTest {
    @Property(tries = 8, seed = "1")
    void behavesAsASortedMapWhileItGrowsAndShrinks(@ForAll long seed) {
        Random random = new Random(seed);
        TreeMap<String, Znode> model = new TreeMap<>();
        Children children = Children.NONE;
        for (int removalsInTen : new int[] {1, 5, 10}) {
            Children earlier = children;
            List<String> earlierNames = List.copyOf(model.keySet());
            for (int i = 0; i < 4000; i++) {
                // These two endings have the same hash.
                String name = random.nextInt(5000) + (random.nextBoolean() ? "Aa" : "BB");
                if (random.nextInt(10) >= removalsInTen) {
                    Znode node = Znode.created(name, new byte[random.nextInt(9)], Acl.OPEN, 0, i, 0);
                    children = children.replacing(model.put(name, node), node);
                } else if (!model.isEmpty()) {
                    name = Objects.requireNonNullElse(model.ceilingKey(name), model.firstKey());
                    children = children.replacing(model.remove(name), null);
                }
                assertThat(children.get(name)).isSameAs(model.get(name));
            }
            assertThat(earlier.all()).map(Znode::name).isEqualTo(earlierNames);
            assertThat(children.all()).isEqualTo(List.copyOf(model.values()));
            assertThat(children.after("5", 70))
                    .isEqualTo(model.tailMap("5", false).values().stream()
                            .limit(70)
                            .toList());
            assertThat(children.runs()).flatMap(Children.Run::nodes).isEqualTo(children.all());
            assertThat(children.nameBytes())
                    .isEqualTo(String.join("", model.keySet()).length());
            assertThat(children.dataBytes())
                    .isEqualTo(
                            model.values().stream().mapToLong(Znode::dataLength).sum());
            if (random.nextBoolean()) children = Children.of(children.all());
        }
    }
}
