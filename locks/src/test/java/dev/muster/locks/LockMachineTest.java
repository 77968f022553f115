package dev.muster.locks;

import static dev.muster.locks.LockMachine.Result.DONE;
import static dev.muster.locks.LockMachine.Result.FULL;
import static dev.muster.locks.LockMachine.Result.UNCHANGED;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.consensus.Stamp;
import dev.muster.locks.format.Stored;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class LockMachineTest {
    private final LockMachine machine = new LockMachine();

    @Test
    void aLeaseEndsByTheTimeInTheEntry() throws IOException {
        assertThat(acquire(machine, "a", 100, 9, 1000)).isEqualTo(DONE);
        assertThat(acquire(machine, "a", 100, 9, 1099)).isEqualTo(UNCHANGED);
        assertThat(acquire(machine, "a", 100, 9, 1100)).isEqualTo(DONE);
        assertThat(release(machine, "a", 1200)).isEqualTo(UNCHANGED);
    }

    @Test
    void locksThatHaveExpiredMakeRoomAndLeaveTheSnapshot() throws IOException {
        for (int i = 0; i < 40; i++) acquire(machine, "old" + i, 100, 40, 0);
        assertThat(acquire(machine, "new", 100, 40, 99)).isEqualTo(FULL);
        assertThat(acquire(machine, "new", 100, 40, 100)).isEqualTo(DONE);
        release(machine, "other", 100);
        release(machine, "new", 100);

        assertThat(image(machine)).isEqualTo(image(new LockMachine()));
    }

    @Property(tries = 100, seed = "13")
    void agreesWithAPlainMapWhateverIsRestoredInBetween(@ForAll long seed) throws IOException {
        var random = new Random(seed);
        var replica = new LockMachine();
        Map<String, Long> ends = new HashMap<>();
        long now = 0;
        for (int step = 0; step < 200; step++) {
            now += random.nextInt(50) == 0 ? 500 : random.nextInt(3);
            String key = "k" + random.nextInt(40);
            boolean held = ends.getOrDefault(key, 0L) > now;
            if (random.nextInt(4) == 0) {
                assertThat(release(replica, key, now)).isEqualTo(held ? DONE : UNCHANGED);
                ends.remove(key);
            } else {
                int lease = 1 + random.nextInt(200);
                assertThat(acquire(replica, key, lease, 100, now)).isEqualTo(held ? UNCHANGED : DONE);
                if (!held) ends.put(key, now + lease);
            }
            if (random.nextInt(20) == 0) {
                byte[] image = image(replica);
                acquire(replica, key, 1000, 100, now);
                replica.restore(new ByteArrayInputStream(image));
            }
        }
    }

    private static LockMachine.Result acquire(LockMachine on, String key, long leaseMs, int limit, long nowMs)
            throws IOException {
        var command = Stored.Command.newBuilder()
                .setKey(key)
                .setAcquire(Stored.Acquire.newBuilder().setLeaseMs(leaseMs).setMaxLocks(limit));
        return on.apply(command.build().toByteString(), new Stamp(1, nowMs));
    }

    private static LockMachine.Result release(LockMachine on, String key, long nowMs) throws IOException {
        return on.apply(Stored.Command.newBuilder().setKey(key).build().toByteString(), new Stamp(1, nowMs));
    }

    private static byte[] image(LockMachine of) throws IOException {
        var bytes = new ByteArrayOutputStream();
        of.capture().writeTo(bytes);
        return bytes.toByteArray();
    }
}
