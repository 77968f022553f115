package dev.muster.zookeeper.port;

import dev.muster.cluster.PeerSecret;
import dev.muster.consensus.CoordinationLog;
import dev.muster.zookeeper.session.Roster;
import dev.muster.zookeeper.tree.TreeMachine;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Future;
import io.vertx.core.VerticleBase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Opens the ZooKeeper ports. Deploying it fails with an {@link IOException}, written for the operator, if one cannot be opened. */
public final class ZooKeeperServer extends VerticleBase {
    /** Each loop follows every step of the log, so more of them would cost more than they bring. */
    private static final int MAX_LOOPS = 8;

    private final Shared shared;
    private final FourLetterWords words;
    private final int loops;

    public ZooKeeperServer(
            PortOptions options,
            LongSupplier quotaBytes,
            CoordinationLog log,
            TreeMachine machine,
            Roster roster,
            PeerSecret secret,
            Path dataFolder,
            String version,
            int eventLoops) {
        shared = new Shared(options, quotaBytes, log, machine, roster, secret);
        words = new FourLetterWords(
                shared,
                version,
                () -> vertx.executeBlocking(() -> bytesIn(dataFolder))
                        .toCompletionStage()
                        .toCompletableFuture());
        loops = Math.min(MAX_LOOPS, eventLoops);
    }

    /** A file that is deleted meanwhile counts nothing. */
    private static long bytesIn(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(Files::isRegularFile)
                    .mapToLong(file -> file.toFile().length())
                    .sum();
        }
    }

    @Override
    public Future<?> start() {
        PortOptions.Secure secure = shared.options.secure();
        if (secure != null) secure.tls().renewOn(vertx);
        return vertx.deployVerticle(() -> new Loop(shared, words), new DeploymentOptions().setInstances(loops));
    }

    /** Any thread; cheap, and at most a quarter of a second old. */
    public Traffic traffic() {
        return shared.loops.stream().map(Loop::traffic).reduce(Traffic.NONE, Traffic::plus);
    }

    /** Any thread; since the start, whatever the word "srst" has reset. */
    public List<RequestCounts.Count> requests() {
        return RequestCounts.sum(
                shared.loops.stream().map(loop -> loop.requests).toList());
    }
}
