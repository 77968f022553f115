package dev.muster.acceptance.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.acceptance.history.Answer;
import dev.muster.acceptance.history.History;
import dev.muster.acceptance.history.Promise;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.zookeeper.CreateMode;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZooKeeper;
import org.apache.zookeeper.data.Stat;

/** Sessions that read and write znodes, and leave marks, and record all that they see. */
final class Workload {
    static final int KEYS = 200;
    static final String MARKS = "/marks";

    /** Bounds the search of each key's history. */
    private static final int CALLS_PER_KEY = 300;

    private final History<Znode.Call, String> znodes = new History<>();
    private final History<String, String> marks = new History<>();
    private final AtomicLong calls = new AtomicLong();
    private final AtomicLong acknowledged = new AtomicLong();

    static String key(long number) {
        return "/key" + number % KEYS;
    }

    History<Znode.Call, String> znodes() {
        return znodes;
    }

    History<String, String> marks() {
        return marks;
    }

    long acknowledgedWrites() {
        return acknowledged.get();
    }

    /** One thread for each client. */
    void step(ZooKeeper client, Random random) throws InterruptedException {
        Thread.sleep(30);
        if (!client.getState().isConnected()) return;
        long number = calls.incrementAndGet();
        String key = key(number / CALLS_PER_KEY);
        String data = "v" + number;
        switch (random.nextInt(5)) {
            case 0 -> write(client, key, new Znode.Call(data, -1));
            case 1 -> {
                var seen = new Stat();
                if (read(client, key, Promise.LOCAL_READ, seen))
                    write(client, key, new Znode.Call(data, seen.getVersion()));
            }
            case 2 -> read(client, key, Promise.LINEARIZABLE_READ, new Stat());
            case 3 -> read(client, key, Promise.LOCAL_READ, new Stat());
            default ->
                marks.record(
                        MARKS,
                        data,
                        () -> answer(
                                client,
                                Promise.WRITE,
                                () -> Clients.create(
                                        client, MARKS + "/" + data + "-", "", CreateMode.PERSISTENT_SEQUENTIAL)));
        }
    }

    /** A plain read may be old, but never older than what its session has seen. One after a sync is current. */
    boolean read(ZooKeeper client, String key, Promise promise, Stat stat) {
        Callable<String> call = () -> {
            if (promise == Promise.LINEARIZABLE_READ) client.sync(key);
            return new Znode.State(new String(client.getData(key, false, stat), UTF_8), stat.getVersion()).toString();
        };
        return znodes.record(key, Znode.READ, () -> answer(client, promise, call)) instanceof Answer.Ok;
    }

    private void write(ZooKeeper client, String key, Znode.Call write) {
        Callable<String> call = () -> {
            Stat stat = client.setData(key, write.data().getBytes(UTF_8), write.version());
            return new Znode.State(write.data(), stat.getVersion()).toString();
        };
        znodes.record(key, write, () -> answer(client, Promise.WRITE, call));
    }

    private Answer<String> answer(ZooKeeper client, Promise promise, Callable<String> call) {
        String session = "session " + Long.toHexString(client.getSessionId());
        try {
            var done = new Answer.Ok<>(call.call(), promise, session);
            if (promise == Promise.WRITE) acknowledged.incrementAndGet();
            return done;
        } catch (KeeperException.BadVersionException e) {
            return new Answer.Ok<>(Znode.MISMATCH, promise, session);
        } catch (KeeperException.ConnectionLossException e) {
            return promise == Promise.WRITE
                    ? new Answer.Unknown<>("connection loss")
                    : new Answer.Failed<>("connection loss");
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }
}
