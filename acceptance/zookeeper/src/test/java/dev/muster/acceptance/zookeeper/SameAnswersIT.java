package dev.muster.acceptance.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertAll;

import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooDefs.OpCode;
import org.apache.zookeeper.proto.AuthPacket;
import org.apache.zookeeper.proto.CreateRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * Sends the same random requests to Muster and to ZooKeeper. Replies, events and zxids must be equal.
 * {@code -Dmuster.seed} chooses other requests, and {@code -Dmuster.rounds} more of them.
 */
class SameAnswersIT {
    private static final long SEED = Long.getLong("muster.seed", 1);
    private static final int ROUNDS = Integer.getInteger("muster.rounds", 10);
    private static final int STEPS_PER_ROUND = 300;
    private static final int TIMEOUT_MS = 300_000;
    private static final int STEPS_SHOWN = 12;

    /** One session for each; the first stays anonymous. */
    private static final List<String> LOGINS = List.of("", "alice:secret", Servers.SUPER_LOGIN);

    @RegisterExtension
    static final Sandbox sandbox = new Sandbox();

    private final List<String> story = new ArrayList<>();
    private Side real;
    private Side muster;

    private interface Step {
        List<String> take(Side side) throws IOException;
    }

    @Test
    void randomRequestsGetEqualRepliesAndEvents() throws IOException {
        real = new Side(Servers.zooKeeper(sandbox));
        muster = new Side(Servers.muster(sandbox));
        assertAll(LongStream.range(SEED, SEED + ROUNDS).mapToObj(seed -> () -> play(new Random(seed), "/seed" + seed)));
        assertThat(String.join("\n", story))
                .as("what the requests have brought about")
                .contains(Stream.of(0, -101, -102, -103, -108, -110, -111, -114, -121)
                        .map(code -> "error " + code + " at")
                        .toList())
                .contains("NodeCreated", "NodeDeleted", "NodeDataChanged", "NodeChildrenChanged");
    }

    private void play(Random random, String root) throws IOException {
        var requests = new RandomRequests(random, root);
        var makeRoot = Request.of(OpCode.create, new CreateRequest(root, null, Ids.OPEN_ACL_UNSAFE, 0));
        compare(makeRoot.toString(), side -> side.call(0, List.of(makeRoot), reply -> {}));
        for (int step = 0; step < STEPS_PER_ROUND; step++) {
            int session = random.nextInt(LOGINS.size());
            int kind = random.nextInt(50);
            if (kind == 0) {
                compare("session " + session + " closes", side -> side.renew(session));
            } else if (kind == 1) {
                Request watches = requests.setWatches(Math.max(0, real.zxid - random.nextInt(40)));
                compare("session " + session + " reconnects: " + watches, side -> side.reconnect(session, watches));
            } else {
                List<Request> burst = requests.burst();
                compare(
                        "session " + session + " sends " + burst,
                        side -> side.call(session, burst, side.equals(real) ? requests::learn : reply -> {}));
            }
        }
    }

    private void compare(String what, Step step) throws IOException {
        List<String> expected = step.take(real);
        story.add(what + "\n    " + String.join("\n    ", expected));
        assertThat(step.take(muster))
                .as(() -> "the last of:\n"
                        + String.join("\n", story.subList(Math.max(0, story.size() - STEPS_SHOWN), story.size())))
                .isEqualTo(expected);
    }

    private static final class Side {
        private final String address;
        private final Wire[] wires = new Wire[LOGINS.size()];
        private final List<Long> sessionIds = new ArrayList<>();
        private long zxid;

        Side(String address) throws IOException {
            this.address = address;
            for (int session = 0; session < wires.length; session++) seat(session, Wire.open(address, TIMEOUT_MS));
        }

        List<String> call(int session, List<Request> requests, Consumer<Wire.Reply> listener) throws IOException {
            List<String> seen = new ArrayList<>();
            for (Wire.Reply reply : wires[session].call(requests)) {
                listener.accept(reply);
                zxid = reply.header().getZxid();
                seen.add(Replies.describe(reply, sessionIds));
            }
            seen.addAll(events());
            return seen;
        }

        /** A session's nodes go in no promised order. */
        List<String> renew(int session) throws IOException {
            try (Wire old = wires[session]) {
                assertThat(old.call(Request.of(OpCode.closeSession)).header().getErr())
                        .isZero();
            }
            seat(session, Wire.open(address, TIMEOUT_MS));
            return events().stream().sorted().toList();
        }

        List<String> reconnect(int session, Request watches) throws IOException {
            wires[session].close();
            seat(session, wires[session].resume(address));
            return call(session, List.of(watches), reply -> {});
        }

        private void seat(int session, Wire wire) throws IOException {
            wires[session] = wire;
            sessionIds.add(wire.sessionId());
            byte[] login = LOGINS.get(session).getBytes(UTF_8);
            if (login.length > 0) wire.call(Request.of(OpCode.auth, new AuthPacket(0, "digest", login)));
        }

        private List<String> events() throws IOException {
            List<String> events = new ArrayList<>();
            for (int session = 0; session < wires.length; session++) {
                for (String event : wires[session].takeEvents()) events.add("session " + session + " sees " + event);
            }
            return events;
        }
    }
}
