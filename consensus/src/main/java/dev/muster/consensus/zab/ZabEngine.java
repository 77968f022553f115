package dev.muster.consensus.zab;

import com.google.protobuf.ByteString;
import dev.muster.cluster.RunningClock;
import dev.muster.consensus.LogOptions;
import dev.muster.consensus.core.Engine;
import dev.muster.consensus.core.Rejection;
import dev.muster.consensus.core.Replica;
import dev.muster.consensus.core.Threads;
import dev.muster.consensus.group.Channel;
import dev.muster.consensus.group.Network;
import dev.muster.consensus.group.SnapshotTransfer;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.store.Storage;
import dev.muster.consensus.zab.wire.Packet;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** ZAB, on the log's own transport, files and threads. */
public final class ZabEngine implements Engine {
    private static final Duration STEP_TIMEOUT = Duration.ofSeconds(30);

    private final Network network;
    private final Threads threads;
    private final Limits limits;
    private final Scribe scribe;
    private final Delivery delivery;
    private final RunningClock clockMs;
    private final Gate gate;

    /** Registers ZAB's channel, so there is one factory for a network. */
    public static Factory factory(
            Storage storage,
            Replica replica,
            Network network,
            SnapshotTransfer transfer,
            Threads threads,
            LogOptions options) {
        Limits limits = Limits.of(options.electionTimeout());
        AtomicReference<@Nullable ZabEngine> latest = new AtomicReference<>();
        network.onMessage(Channel.ZAB, Packet.parser(), (from, packet) -> {
            ZabEngine engine = latest.get();
            if (engine != null) engine.gate.tell(node -> node.receive(from, packet));
        });
        return events -> {
            Scribe scribe = new Scribe(storage, transfer, limits);
            Delivery delivery = new Delivery(storage, replica, scribe, events, threads);
            ZabEngine engine = new ZabEngine(Stored.in(storage), network, threads, limits, scribe, delivery, events);
            // Under the gate's lock, so that no answer to the first ballots is missed.
            engine.gate.tell(node -> {
                latest.set(engine);
                node.start();
            });
            scribe.start(engine.gate, threads);
            delivery.start(engine.gate);
            engine.tickLater();
            return engine;
        };
    }

    private ZabEngine(
            Stored stored,
            Network network,
            Threads threads,
            Limits limits,
            Scribe scribe,
            Delivery delivery,
            Events events) {
        this.network = network;
        this.threads = threads;
        this.limits = limits;
        this.scribe = scribe;
        this.delivery = delivery;
        clockMs = new RunningClock(() -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()), limits.timeoutMs() / 2);
        long random = ThreadLocalRandom.current().nextLong();
        gate = new Gate(new ZabNode(stored, limits, new World(), clockMs, random), events::failed, delivery::wake);
    }

    private void tickLater() {
        threads.after(TimeUnit.MILLISECONDS.toNanos(limits.tickMs()), () -> {
            clockMs.tick();
            gate.tell(ZabNode::tick);
            if (!gate.isClosed()) tickLater();
        });
    }

    @Override
    public void append(ByteString batch, Consumer<Rejection> rejected) {
        String refusal = gate.request(node -> node.propose(batch));
        if (refusal != null) rejected.accept(new Rejection(refusal, true));
    }

    @Override
    public long commitIndex() {
        return gate.look(ZabNode::commitIndex);
    }

    @Override
    public long appliedIndex() {
        return delivery.appliedIndex();
    }

    @Override
    public Members members() {
        return gate.look(ZabNode::members);
    }

    @Override
    public void changeMembers(List<String> voters, List<String> learners) throws IOException {
        Members wanted = Members.newBuilder()
                .addAllVoters(voters)
                .addAllLearners(learners)
                .build();
        long epoch = gate.look(ZabNode::epoch);
        Predicate<ZabNode> leads =
                node -> node.epoch() == epoch && network.self().equals(node.leader());
        Predicate<ZabNode> settled = node -> node.members().equals(node.committedMembers());
        while (!gate.look(ZabNode::committedMembers).equals(wanted)) {
            check(gate.request(node -> leads.test(node) ? node.stepToward(wanted) : "the leader has changed"));
            if (!Threads.waitFor(STEP_TIMEOUT, () -> gate.isClosed() || gate.look(settled.or(leads.negate())::test)))
                throw new IOException("it timed out");
        }
    }

    @Override
    public void transferLeadership(String voter) throws IOException {
        check(gate.request(node -> node.handOver(voter)));
    }

    private static void check(@Nullable String refusal) throws IOException {
        if (refusal != null) throw new IOException(refusal);
    }

    @Override
    public void nodeDied(String id, List<String> votersUp, BooleanSupplier over) {
        gate.tell(node -> node.lost(id));
    }

    @Override
    public void stop() {
        gate.close();
        delivery.finish();
        scribe.finish();
    }

    private final class World implements Effects {
        @Override
        public void send(String to, Packet packet) {
            network.send(to, Channel.ZAB, packet);
        }

        @Override
        public void write(Write write) {
            scribe.add(write);
        }

        @Override
        public void read(Read read) {
            threads.execute(() -> {
                try {
                    List<Entry> entries = scribe.read(read.firstIndex(), read.lastIndex());
                    gate.tell(node -> node.loaded(read, entries));
                } catch (IOException | RuntimeException | Error e) {
                    gate.fail(e);
                }
            });
        }
    }
}
