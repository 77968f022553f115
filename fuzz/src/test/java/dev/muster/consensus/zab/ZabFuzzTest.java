package dev.muster.consensus.zab;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.code_intelligence.jazzer.mutation.annotation.WithSize;
import com.google.protobuf.ByteString;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.NodeState;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.zab.wire.Packet;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** The packets of one peer, who may lead or follow, to a node in a cluster of three. */
class ZabFuzzTest extends Target {
    private static final List<Packet> LEADER = Parts.messages(Packet.class, """
            ballot { hears_you: true lead { epoch: 2 discovered: true } }
            session: 1 sequence: 1 new_epoch { epoch: 2 }
            session: 1 sequence: 2 sync { shared_index: 0 }
            session: 1 sequence: 3 broadcast { proposals { epoch: 1 index: 1 members: true data: '\\n\\1a\\n\\1z' } }
            session: 1 sequence: 4 new_leader {}
            session: 1 sequence: 5 broadcast { proposals { data: 'a' continued: true } proposals { epoch: 2 index: 2 data: 'b' } commit_index: 2 established: true wants_ack: true }
            session: 1 farewell { resigned: true successor: 'z' }""");
    private static final List<Packet> FOLLOWER = Parts.messages(Packet.class, """
            ballot { hears_you: true vote: 'z' }
            ballot { hears_you: true vote: 'z' }
            session: 5 follower_info { accepted_epoch: 1 }
            session: 5 ack_epoch { recency {} promised_to_you: true }
            session: 5 ack { synced_index: 0 adopted: true }
            session: 5 ack { synced_index: 1 adopted: true }
            session: 5 ack { synced_index: 2 adopted: true }""");

    static Stream<List<Packet>> seeds() {
        return Stream.of(LEADER, FOLLOWER);
    }

    @Test
    void theSeedsCommit() {
        assertThat(new World().receive(LEADER)).isEqualTo(2);
        assertThat(new World().receive(FOLLOWER)).isEqualTo(2);
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(@NotNull @WithSize(max = 32) List<@NotNull Packet> input) throws Throwable {
        check(input.stream().mapToInt(Packet::getSerializedSize).sum(), () -> {
            try {
                new World().receive(input);
            } catch (IllegalStateException brokenInvariant) {
                // The node gives up, and its engine starts again from the files.
            }
        });
    }

    private static final class World implements Effects {
        private final Queue<Runnable> answers = new ArrayDeque<>();
        private final ZabNode node;
        private long nowMs;

        World() {
            Members members =
                    Members.newBuilder().addAllVoters(List.of("a", "b", "z")).build();
            Stored empty = new Stored(
                    NodeState.newBuilder().setNodeId("z").build(),
                    SnapshotHeader.newBuilder().setMembers(members).build(),
                    1,
                    0,
                    0,
                    Map.of(),
                    List.of());
            node = new ZabNode(empty, Limits.of(Duration.ofSeconds(1)), this, () -> nowMs, 0);
        }

        /** Returns the commit index. */
        long receive(List<Packet> packets) {
            node.start();
            for (Packet packet : packets) {
                node.receive("a", packet);
                nowMs += 100;
                node.tick();
                node.propose(ByteString.EMPTY);
                while (!answers.isEmpty()) answers.remove().run();
                node.committedFrom(1);
                node.snapshotHeader(node.commitIndex());
            }
            return node.commitIndex();
        }

        @Override
        public void send(String to, Packet packet) {}

        @Override
        public void write(Write write) {
            answers.add(() -> node.written(1));
        }

        @Override
        public void read(Read read) {
            answers.add(() -> node.loaded(read, List.of()));
        }
    }
}
