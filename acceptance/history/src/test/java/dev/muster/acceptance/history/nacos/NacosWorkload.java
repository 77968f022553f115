package dev.muster.acceptance.history.nacos;

import dev.muster.acceptance.harness.Loops;
import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.history.Answer;
import dev.muster.acceptance.history.Command;
import dev.muster.acceptance.history.Finding;
import dev.muster.acceptance.history.History;
import dev.muster.acceptance.history.Operation;
import dev.muster.acceptance.history.Plan;
import dev.muster.acceptance.history.Promise;
import dev.muster.acceptance.history.Tally;
import dev.muster.acceptance.history.Workload;
import dev.muster.acceptance.history.nacos.Target.Kind;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;

/**
 * Writers and readers that contend for a few keys. Each keeps to one node, so a node that hangs holds up only its own,
 * and is still read while its writers wait. No value is written twice.
 */
public final class NacosWorkload implements Workload {
    private static final int WRITERS_PER_NODE = 3;
    private static final int READERS_PER_NODE = 2;
    private static final int KEYS_OF_EACH_KIND = 2;
    /** Then other keys take over, which keeps the check linear in time and a config's history within one page. */
    private static final int WRITES_PER_SET_OF_KEYS = 1000;

    private final Plan plan;
    private final boolean database;
    private final History<Command, String> history = new History<>();
    private final Loops loops = new Loops();
    private final Set<Target> written = ConcurrentHashMap.newKeySet();
    private final AtomicInteger begunWrites = new AtomicInteger();
    private final AtomicInteger acknowledgedWrites = new AtomicInteger();

    /** @param database whether the configs are in one, which promises less of reads */
    public NacosWorkload(Plan plan, boolean database) {
        this.plan = plan;
        this.database = database;
        for (Kind kind : List.of(Kind.INSTANCE, Kind.ENTRY)) {
            plan.nodes().get(0).api().createUnprobed(new Target(plan.name(), kind, 0).service());
        }
        var seeds = new Random(plan.seed());
        for (Node node : plan.nodes()) {
            var client = new Client(node, database);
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
        var random = new Random(seed);
        loops.repeat(() -> plan.pause(random, step.apply(random)));
    }

    private Answer<String> write(Client client, Map<Target, String> lastRead, Random random) {
        int number = begunWrites.incrementAndGet();
        Target target = random.nextInt(10) == 0 ? new Target(plan.name(), Kind.ENTRY, number) : contended(random);
        Command command = command(target, "v" + number, lastRead.getOrDefault(target, "none"), random);
        written.add(target);
        Answer<String> answer = history.record(target.key(), command, () -> client.write(target, command));
        if (answer instanceof Answer.Ok) acknowledgedWrites.incrementAndGet();
        return answer;
    }

    private static Command command(Target target, String value, String expected, Random random) {
        int choice = random.nextInt(6);
        if (target.kind() != Kind.ENTRY && choice == 0) return new Command.Remove();
        if (target.kind() == Kind.CONFIG && choice <= 3) return new Command.Swap(expected, value);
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
        Kind kind = random.nextInt(3) == 0 ? Kind.INSTANCE : Kind.CONFIG;
        return new Target(plan.name(), kind, first + random.nextInt(KEYS_OF_EACH_KIND));
    }

    @Override
    public long acknowledgedWrites() {
        return acknowledgedWrites.get();
    }

    @Override
    public void stop() {
        Tally.awaitEnough(
                history,
                this::kindOf,
                List.of(
                        "CONFIG Put done",
                        "CONFIG Swap done",
                        "CONFIG Swap mismatch",
                        "CONFIG Remove done",
                        "CONFIG Get " + (database ? Promise.LOCAL_READ : Promise.FRESH_READ),
                        "INSTANCE Put done",
                        "INSTANCE Remove done",
                        "INSTANCE Get LOCAL_READ",
                        "ENTRY Put done"));
        loops.close();
    }

    String kindOf(Operation<Command, String> operation) {
        String key = operation.key();
        String target = key.substring(plan.name().length() + 1, key.lastIndexOf('-'));
        String outcome = operation.answer() instanceof Answer.Ok<String> ok
                ? (ok.promise() == Promise.WRITE ? ok.output() : ok.promise().name())
                : operation.answer().toString();
        return String.join(" ", target, operation.input().getClass().getSimpleName(), outcome);
    }

    @Override
    public List<Finding> check() {
        return new Audit(plan, database, history, written).findings();
    }

    @Override
    public List<Operation<Command, String>> operations() {
        return history.operations();
    }

    @Override
    public void close() {
        loops.close();
    }
}
