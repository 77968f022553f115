package dev.muster.bench.servers;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;

/** One side's nodes, each with a home of its own. */
public final class Deployment {
    private static final int SETTLING_STEP_MS = 500;

    private final Side side;
    private final List<Node> nodes;

    /** The nodes' main ports are {@code firstPort}, ten more, and so on. */
    public Deployment(Side side, int size, Path work, int firstPort) {
        this.side = side;
        this.nodes = IntStream.range(0, size)
                .map(i -> firstPort + 10 * i)
                .mapToObj(port -> new Node(work.resolve("node-" + port), port))
                .toList();
    }

    public Side side() {
        return side;
    }

    public List<Node> nodes() {
        return nodes;
    }

    /** Deals any index round the nodes. */
    public Node node(int index) {
        return nodes.get(index % nodes.size());
    }

    public List<Integer> ports(Function<Node, List<Integer>> ofEach) {
        return nodes.stream().map(ofEach).flatMap(List::stream).toList();
    }

    /** Kills whatever runs and leaves fresh homes, with no data. */
    public void install() throws IOException {
        kill();
        for (Node node : nodes) {
            node.install(side, nodes);
        }
    }

    public void launch() throws IOException {
        for (Node node : nodes) {
            node.launch();
            System.err.printf("  %s: pid %d, %s, home %s%n", side.name(), node.pid(), node.address(), node.home());
        }
    }

    /** Returns once new nodes with no data are serving. */
    public void startAfresh() throws IOException, InterruptedException, TimeoutException {
        install();
        launch();
        awaitServing();
    }

    /** Stops the nodes as an operator would. Returns once they serve again, with the time of their launch. */
    public long restart() throws IOException, InterruptedException, TimeoutException {
        stop(Duration.ofMinutes(1));
        long launchNanos = System.nanoTime();
        launch();
        awaitServing();
        return launchNanos;
    }

    /** A cluster that was just thawed, or lost its connections, may be about to hold an election. */
    public void settle() throws IOException, InterruptedException, TimeoutException {
        long calmSince = System.nanoTime();
        do {
            Thread.sleep(SETTLING_STEP_MS);
            try {
                side.checkServing(nodes);
            } catch (IOException | RuntimeException electing) {
                awaitServing();
                calmSince = System.nanoTime();
            }
        } while (System.nanoTime() - calmSince < side.calm().toNanos());
    }

    /** If the side {@linkplain Side#endsWhileStarting is known to exit}, launches it again as a supervisor would. */
    public void awaitServing() throws IOException, InterruptedException, TimeoutException {
        var relaunches = new AtomicInteger(side.endsWhileStarting() ? 5 * (nodes.size() - 1) : 0);
        Duration every = Duration.ofMillis(30L * nodes.size());
        Await.until(side.name() + " to serve", Duration.ofMinutes(5), every, () -> {
            for (Node node : nodes) {
                if (!node.alive()) {
                    if (relaunches.getAndDecrement() <= 0) {
                        return true;
                    }
                    node.launch();
                    System.err.println("  " + node.address() + " ended while starting and was launched again");
                }
            }
            side.checkServing(nodes);
            return true;
        });
        if (!alive()) {
            throw new IOException(side.name() + " has ended; its output is beside its home");
        }
    }

    public boolean alive() {
        return nodes.stream().allMatch(Node::alive);
    }

    /** Whether a node has ended that was not told to. */
    public boolean crashed() {
        return nodes.stream().anyMatch(Node::crashed);
    }

    public long cpuNanos() {
        return nodes.stream().mapToLong(Node::cpuNanos).sum();
    }

    public long compilerNanos() throws IOException {
        long nanos = 0;
        for (Node node : nodes) {
            nanos += node.compilerNanos();
        }
        return nanos;
    }

    public void freeze() throws IOException {
        for (Node node : nodes) {
            node.freeze();
        }
        side.signalOthers("STOP");
    }

    public void thaw() throws IOException {
        side.signalOthers("CONT");
        for (Node node : nodes) {
            node.thaw();
        }
    }

    public void kill() {
        nodes.forEach(Node::kill);
    }

    /** Sends SIGTERM to all nodes, and kills each that takes longer than that. */
    public void stop(Duration patience) throws IOException, InterruptedException {
        side.signalOthers("CONT");
        for (Node node : nodes) {
            node.terminate();
        }
        for (Node node : nodes) {
            node.awaitEnd(patience);
        }
    }
}
