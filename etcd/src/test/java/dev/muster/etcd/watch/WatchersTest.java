package dev.muster.etcd.watch;

import static dev.muster.etcd.store.Commands.apply;
import static dev.muster.etcd.store.Commands.bytes;
import static dev.muster.etcd.store.Commands.command;
import static dev.muster.etcd.store.Commands.copy;
import static dev.muster.etcd.store.Commands.delete;
import static dev.muster.etcd.store.Commands.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.etcd.api.WatchCreateRequest;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.store.Accounts;
import dev.muster.etcd.store.EtcdMachine;
import dev.muster.etcd.store.History;
import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.Version;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class WatchersTest {
    private record Seen(long revision, String key, boolean deletion) {
        static Seen of(Version version) {
            return new Seen(version.modRevision(), version.key().toStringUtf8(), version.isDeletion());
        }
    }

    /** A node, with a record of every change that it ever had. */
    private static final class World {
        final EtcdMachine machine = new EtcdMachine();
        final Deque<Runnable> loop = new ArrayDeque<>();
        final LongAdder count = new LongAdder();
        final Watchers hub = new Watchers(machine, loop::add, count, 1 << 20);
        final List<Version> all = new ArrayList<>();

        World() {
            machine.listen(hub);
        }

        void write(EtcdMachine to, Stored.Command.Builder command) throws IOException {
            long from = to.space().history().end();
            apply(to, command);
            History history = to.space().history();
            for (long position = from; position < history.end(); position++) all.add(history.after(position));
        }

        void settle() {
            while (!loop.isEmpty()) loop.remove().run();
        }
    }

    /** Takes as many responses as it has room for, and checks at each turn what a progress answer would claim. */
    private static final class Reader extends Feed {
        final World world;
        final Map<Watcher, List<Seen>> received = new HashMap<>();
        final Map<Watcher, Long> cancelled = new HashMap<>();
        int room = Integer.MAX_VALUE;

        Reader(World world) {
            this.world = world;
        }

        Watcher watch(String key, String end, long from) {
            var request = WatchCreateRequest.newBuilder()
                    .setKey(bytes(key))
                    .setRangeEnd(bytes(end))
                    .setStartRevision(from);
            Watcher watcher = new Watcher(this, 0, request.build(), from);
            received.put(watcher, new ArrayList<>());
            world.hub.add(watcher);
            return watcher;
        }

        List<Seen> due(Watcher watcher, long upTo) {
            return world.all.stream()
                    .filter(version -> watcher.span().contains(version)
                            && version.modRevision() >= watcher.request().getStartRevision()
                            && version.modRevision() <= upTo)
                    .map(Seen::of)
                    .toList();
        }

        @Override
        protected boolean isBacklogged() {
            return room <= 0;
        }

        @Override
        protected void deliver(Watcher watcher, List<Change> changes) {
            assertThat(room--).isPositive();
            changes.forEach(change -> received.get(watcher).add(Seen.of(change.after())));
            assertThat(received.get(watcher))
                    .isEqualTo(due(watcher, changes.get(changes.size() - 1).revision()));
        }

        @Override
        protected void compacted(Watcher watcher, long lowestRevision) {
            cancelled.put(watcher, lowestRevision);
        }

        @Override
        protected void accountsChanged(Accounts accounts) {}

        @Override
        protected boolean endTurn(long dispatched) {
            for (Watcher watcher : watchers) {
                if (watcher.isLevelWith(dispatched))
                    assertThat(received.get(watcher)).isEqualTo(due(watcher, dispatched));
            }
            return false;
        }
    }

    @Property(seed = "1", tries = 25)
    void aWatcherGetsEveryChangeOnceOrIsCancelled(@ForAll long seed) throws IOException {
        Random random = new Random(seed);
        Supplier<String> anyKey = () -> "k" + random.nextInt(20);
        World world = new World();
        List<Reader> readers = List.of(new Reader(world), new Reader(world));
        for (int step = 0; step < 400; step++) {
            KeySpace space = world.machine.space();
            Reader reader = readers.get(random.nextInt(2));
            String key = anyKey.get();
            int dice = random.nextInt(100);
            if (dice < 45) {
                world.write(world.machine, put(key, "v", 0));
            } else if (dice < 55) {
                world.write(world.machine, delete(key, key + "9"));
            } else if (dice < 62) {
                reader.watch(
                        key,
                        List.of("", "\0", key + "7").get(random.nextInt(3)),
                        Math.max(1, space.revision() + 3 - random.nextInt(30)));
            } else if (dice < 64 && space.compacted() < space.revision()) {
                apply(
                        world.machine,
                        command().setCompact(Math.max(space.compacted() + 1, space.revision() - random.nextInt(10))));
            } else if (dice < 66) {
                catchUpBySnapshot(world, key, random.nextBoolean());
            } else if (dice < 68 && !reader.watchers.isEmpty()) {
                Watcher gone = reader.watchers.iterator().next();
                world.hub.remove(gone);
                reader.received.remove(gone);
            } else if (dice < 78) {
                reader.room = random.nextInt(12);
                world.hub.resume(reader);
            } else if (!world.loop.isEmpty()) {
                world.loop.remove().run();
            }
        }
        for (Reader reader : readers) {
            reader.room = Integer.MAX_VALUE;
            world.hub.resume(reader);
        }
        world.settle();

        for (Reader reader : readers) {
            reader.received.forEach((watcher, seen) -> {
                if (reader.cancelled.containsKey(watcher))
                    assertThat(watcher.next).isLessThan(reader.cancelled.get(watcher));
                else assertThat(seen).isEqualTo(reader.due(watcher, Long.MAX_VALUE));
            });
            world.hub.close(reader);
        }
        assertThat(world.count.sum()).isZero();
    }

    private static void catchUpBySnapshot(World world, String key, boolean compacted) throws IOException {
        EtcdMachine leader = copy(world.machine);
        for (int i = 0; i < 3; i++) world.write(leader, put(key, "missed", 0));
        if (compacted) apply(leader, command().setCompact(leader.space().revision()));
        ByteArrayOutputStream image = new ByteArrayOutputStream();
        leader.capture().writeTo(image);
        world.machine.restore(new ByteArrayInputStream(image.toByteArray()));
    }

    @Test
    void aCompactionNeverOvertakesAWatcherThatKeepsUp() throws IOException {
        World world = new World();
        Reader reader = new Reader(world);
        Watcher watcher = reader.watch("a", "", 2);
        for (int i = 0; i < 5; i++) world.write(world.machine, put("a", "v", 0));
        apply(world.machine, command().setCompact(6));
        world.settle();

        assertThat(reader.received.get(watcher)).hasSize(5);
        assertThat(reader.cancelled).isEmpty();
    }

    @Test
    void aLongHistoryTakesSeveralTurnsAndNoRevisionIsSplit() throws IOException {
        World world = new World();
        Reader reader = new Reader(world);
        Watcher present = reader.watch("k", "l", 2);
        for (int i = 0; i < 20_000; i++) world.write(world.machine, put("k" + i, "v", 0));
        world.write(world.machine, delete("k", "l"));
        world.loop.remove().run();
        assertThat(reader.received.get(present).size()).isBetween(1, 19_999);
        world.settle();
        Watcher past = reader.watch("k", "l", 2);
        world.settle();

        assertThat(reader.received.get(past)).hasSize(40_000).isEqualTo(reader.received.get(present));
    }

    @Test
    void aLargeRevisionTakesSeveralTurnsAndAWatcherThatComesMeanwhileGetsAllOfIt() throws IOException {
        World world = new World();
        for (int i = 0; i < 40_000; i++) world.write(world.machine, put("k" + i, "v", 0));
        long revision = world.machine.space().revision() + 1;
        Reader reader = new Reader(world);
        Watcher early = reader.watch("k", "l", revision);
        world.write(world.machine, delete("k", "l"));
        world.write(world.machine, put("k", "v", 0));
        world.loop.remove().run();
        assertThat(reader.received.get(early)).isEmpty();

        Watcher late = reader.watch("k", "l", revision);
        Watcher next = reader.watch("k", "l", revision + 1);
        world.settle();
        assertThat(reader.received.get(late)).hasSize(40_001).isEqualTo(reader.received.get(early));
        assertThat(reader.received.get(next)).hasSize(1);
    }

    @Test
    void watchersFillTheirRoomAndGiveItBack() {
        World world = new World();
        Reader reader = new Reader(world);
        Watcher sample = reader.watch("k", "", 2);
        while (world.hub.hasRoomFor(sample)) reader.watch("k", "", 2);
        assertThat(world.count.sum()).isBetween((1L << 20) / 700, (1L << 20) / 600);
        world.hub.close(reader);
        assertThat(world.hub.hasRoomFor(sample)).isTrue();
    }
}
