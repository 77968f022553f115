package dev.muster.acceptance.history.nacos;

import dev.muster.acceptance.history.Answer;
import dev.muster.acceptance.history.Command;
import dev.muster.acceptance.history.History;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Writers and readers that contend for a few keys. Each keeps to one node, so a node that hangs holds up only its own,
 * and is still read while its writers wait. No value is written twice.
 */
final class Workload implements AutoCloseable {
    private static final int WRITERS_PER_NODE = 3;
    private static final int READERS_PER_NODE = 2;
    private static final int KEYS_OF_EACH_KIND = 2;
    /** Then other keys take over, which keeps the check linear in time and a config's history within one page. */
    private static final int WRITES_PER_SET_OF_KEYS = 1000;

    private final History<Command, String> history;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final List<Future<?>> running = new ArrayList<>();
    private final Set<Target> written = ConcurrentHashMap.newKeySet();
    private final AtomicInteger begunWrites = new AtomicInteger();
    private final AtomicInteger acknowledgedWrites = new AtomicInteger();
    private volatile boolean stopping;

    Workload(History<Command, String> history, List<Client> clients, long seed) {
        this.history = history;
        var seeds = new Random(seed);
        for (Client client : clients) {
            Map<Target, String> lastRead = new ConcurrentHashMap<>();
            for (int i = 0; i < WRITERS_PER_NODE; i++) {
                repeat(seeds.nextLong(), random -> write(client, lastRead, random));
            }
            for (int i = 0; i < READERS_PER_NODE; i++) {
                repeat(seeds.nextLong(), random -> read(client, lastRead, random));
            }
        }
    }

    private void repeat(long seed, Function<Random, Answer<String>> step) {
        running.add(threads.submit(() -> {
            var random = new Random(seed);
            while (!stopping) {
                // Knocking at a node that is down only takes the processor from its start.
                boolean failed = step.apply(random) instanceof Answer.Failed;
                Thread.sleep(random.nextInt(failed ? 300 : 50));
            }
            return null;
        }));
    }

    private Answer<String> write(Client client, Map<Target, String> lastRead, Random random) {
        int number = begunWrites.incrementAndGet();
        Target target = random.nextInt(10) == 0 ? new Target(Target.Kind.ENTRY, number) : contended(random);
        Command command = command(target, "v" + number, lastRead.getOrDefault(target, "none"), random);
        written.add(target);
        Answer<String> answer = history.record(target.key(), command, () -> client.write(target, command));
        if (answer instanceof Answer.Ok) acknowledgedWrites.incrementAndGet();
        return answer;
    }

    private static Command command(Target target, String value, String expected, Random random) {
        int choice = random.nextInt(6);
        if (target.kind() != Target.Kind.ENTRY && choice == 0) return new Command.Remove();
        if (target.kind() == Target.Kind.CONFIG && choice <= 3) return new Command.Swap(expected, value);
        return new Command.Put(value);
    }

    private Answer<String> read(Client client, Map<Target, String> lastRead, Random random) {
        Target target = contended(random);
        Answer<String> answer = history.record(target.key(), new Command.Get(), () -> client.read(target));
        if (answer instanceof Answer.Ok<String> ok) lastRead.put(target, ok.output());
        return answer;
    }

    private Target contended(Random random) {
        int first = begunWrites.get() / WRITES_PER_SET_OF_KEYS * KEYS_OF_EACH_KIND;
        Target.Kind kind = random.nextInt(3) == 0 ? Target.Kind.INSTANCE : Target.Kind.CONFIG;
        return new Target(kind, first + random.nextInt(KEYS_OF_EACH_KIND));
    }

    long acknowledgedWrites() {
        return acknowledgedWrites.get();
    }

    List<Target> written(Target.Kind kind) {
        return written.stream().filter(target -> target.kind() == kind).toList();
    }

    /** Waits for the calls that are under way, and throws what any client has thrown. */
    @Override
    public void close() throws InterruptedException, ExecutionException {
        stopping = true;
        threads.shutdown();
        for (Future<?> client : running) {
            client.get();
        }
    }
}
