package dev.muster.zookeeper.port;

import dev.muster.cluster.NodeAddress;
import dev.muster.consensus.LogStatus;
import dev.muster.zookeeper.tree.Session;
import dev.muster.zookeeper.tree.Tree;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text commands that monitoring sends, answered in the layout that scripts expect of ZooKeeper. Any thread. */
final class FourLetterWords {
    /** The release whose protocol this is. Clients choose features by it. */
    private static final String PROTOCOL_VERSION = "3.9.6";
    /** A listing is made on an event loop, so it ends here. */
    private static final int MAX_LINES = 20_000;

    private static final Set<String> NEED_NO_LEADER = Set.of("ruok", "envi", "isro");

    private final Shared shared;
    private final String version;
    private final Supplier<CompletableFuture<Long>> storedBytes;
    private final long startedNanos = System.nanoTime();

    private record Watch(String session, String path) {}

    FourLetterWords(Shared shared, String musterVersion, Supplier<CompletableFuture<Long>> storedBytes) {
        this.storedBytes = storedBytes;
        this.shared = shared;
        version = PROTOCOL_VERSION + "-muster-" + musterVersion;
    }

    CompletableFuture<String> answer(String word) {
        if (!shared.options.words().contains(word))
            return text(word + " is not executed because it is not in the whitelist.\n");
        boolean serving = shared.log.leadership().leader() != null;
        if (!serving && !NEED_NO_LEADER.contains(word))
            return text("This ZooKeeper instance is not currently serving requests\n");
        return switch (word) {
            case "ruok" -> text("imok");
            case "isro" -> text(serving ? "rw" : "null");
            case "envi" -> text("Environment:\nzookeeper.version=" + version + "\n");
            case "conf" -> text(conf());
            // As from a ZooKeeper that has its snapshots and its log in one folder.
            case "dirs" ->
                storedBytes.get().thenApply(bytes -> "datadir_size: " + bytes + "\nlogdir_size: " + bytes + "\n");
            case "dump" -> text(dump(shared.machine.tree()));
            case "mntr" -> traffic().thenApply(this::mntr);
            case "srvr" -> traffic().thenApply(traffic -> srvr("", traffic));
            case "stat" ->
                clients(false).thenCombine(traffic(), (clients, traffic) -> srvr("Clients:\n" + clients, traffic));
            case "cons" -> clients(true);
            case "srst" -> reset(loop -> loop.meter.reset(), "Server stats reset.\n");
            case "crst" ->
                reset(loop -> loop.connections().forEach(each -> each.meter.reset()), "Connection stats reset.\n");
            case "wchs" -> wchs();
            case "wchc" -> watches(Watch::session, Watch::path);
            case "wchp" -> watches(Watch::path, Watch::session);
            default -> throw new IllegalArgumentException(word);
        };
    }

    private static CompletableFuture<String> text(String text) {
        return CompletableFuture.completedFuture(text);
    }

    /** What each loop finds, on its own thread. */
    private <T> CompletableFuture<Stream<T>> gather(Function<Loop, Stream<T>> look) {
        CompletableFuture<Stream<T>> all = CompletableFuture.completedFuture(Stream.empty());
        for (Loop loop : shared.loops) {
            all = all.thenCombine(
                    CompletableFuture.supplyAsync(() -> look.apply(loop).toList(), loop::execute),
                    (before, found) -> Stream.concat(before, found.stream()));
        }
        return all;
    }

    private CompletableFuture<Traffic> traffic() {
        return gather(loop -> Stream.of(loop.count())).thenApply(each -> each.reduce(Traffic.NONE, Traffic::plus));
    }

    private CompletableFuture<String> reset(Consumer<Loop> reset, String done) {
        for (Loop loop : shared.loops) loop.execute(() -> reset.accept(loop));
        return text(done);
    }

    private String mode() {
        LogStatus status = shared.roster.status().get();
        if (status.clusterId() == null) return "standalone";
        return switch (status.role()) {
            case LEADER -> "leader";
            case FOLLOWER -> "follower";
            default -> "observer";
        };
    }

    private String srvr(String clients, Traffic traffic) {
        Tree tree = shared.machine.tree();
        return "Zookeeper version: " + version + "\n" + clients
                + "Latency min/avg/max: 0/" + traffic.averageMs() + "/" + traffic.maxMs()
                + "\nReceived: " + traffic.received()
                + "\nSent: " + traffic.sent()
                + "\nConnections: " + traffic.connections()
                + "\nOutstanding: " + traffic.inProgress()
                + "\nZxid: " + hex(tree.zxid())
                + "\nMode: " + mode()
                + "\nNode count: " + tree.root().subtreeCount() + "\n";
    }

    private String mntr(Traffic traffic) {
        Tree tree = shared.machine.tree();
        Map<String, Object> values = new LinkedHashMap<>();
        values.put("version", version);
        values.put("server_state", mode());
        values.put("avg_latency", traffic.averageMs());
        values.put("max_latency", traffic.maxMs());
        values.put("min_latency", 0);
        values.put("packets_received", traffic.received());
        values.put("packets_sent", traffic.sent());
        values.put("num_alive_connections", traffic.connections());
        values.put("outstanding_requests", traffic.inProgress());
        values.put("znode_count", tree.root().subtreeCount());
        values.put("watch_count", traffic.watches());
        values.put("ephemerals_count", tree.ephemerals());
        values.put("approximate_data_size", tree.root().subtreeBytes());
        values.put("global_sessions", tree.sessions().size());
        values.put("uptime", TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedNanos));
        if (mode().equals("leader")) {
            List<LogStatus.Member> up = shared.roster.status().get().members().stream()
                    .filter(LogStatus.Member::up)
                    .toList();
            long followers = up.stream().filter(LogStatus.Member::voter).count() - 1;
            values.put("learners", up.size() - 1);
            values.put("followers", followers);
            values.put("synced_followers", followers);
        }
        StringBuilder text = new StringBuilder();
        values.forEach((key, value) -> text.append("zk_" + key + "\t" + value + "\n"));
        return text.toString();
    }

    private String conf() {
        PortOptions options = shared.options;
        PortOptions.Secure secure = options.secure();
        String members = shared.roster.members();
        return "clientPort=" + (options.port() == 0 ? -1 : options.port())
                + "\nsecureClientPort=" + (secure == null ? -1 : secure.port())
                + "\ntickTime=" + options.timeouts().tickMs()
                + "\nmaxClientCnxns=" + options.maxPerAddress()
                + "\nminSessionTimeout=" + options.timeouts().minMs()
                + "\nmaxSessionTimeout=" + options.timeouts().maxMs()
                + (members.isEmpty() ? "\n" : "\nmembership: \n" + members);
    }

    private static String dump(Tree tree) {
        StringBuilder text = new StringBuilder(
                "SessionTracker dump:\nGlobal Sessions(" + tree.sessions().size() + "):\n");
        tree.sessions().entrySet().stream()
                .limit(MAX_LINES)
                .forEach(entry -> text.append(
                        hex(entry.getKey()) + "\t" + entry.getValue().timeoutMs() + "ms\n"));
        List<Map.Entry<Long, Session>> owners = tree.sessions().entrySet().stream()
                .filter(entry -> !entry.getValue().ephemerals().isEmpty())
                .toList();
        text.append("ephemeral nodes dump:\nSessions with Ephemerals (" + owners.size() + "):\n");
        owners.stream()
                .flatMap(entry -> Stream.concat(
                        Stream.of(hex(entry.getKey()) + ":"),
                        entry.getValue().ephemerals().stream().map(path -> "\t" + path)))
                .limit(MAX_LINES)
                .forEach(line -> text.append(line).append('\n'));
        return text.toString();
    }

    private CompletableFuture<String> clients(boolean inFull) {
        return gather(loop ->
                        loop.connections().stream().limit(MAX_LINES).map(connection -> describe(connection, inFull)))
                .thenApply(lines -> lines.collect(Collectors.joining("", "", "\n")));
    }

    private static String describe(Connection connection, boolean inFull) {
        Conversation session = connection.conversation();
        Traffic traffic = connection.meter.toTraffic(1, session == null ? 0 : session.inProgress(), 0);
        String line = " /"
                + NodeAddress.join(connection.client.getAddress().getHostAddress(), connection.client.getPort())
                + (session == null ? "[0]" : "[1]")
                + "(queued=" + traffic.inProgress() + ",recved=" + traffic.received() + ",sent=" + traffic.sent();
        if (inFull && session != null) {
            line += ",sid=" + hex(session.lease().session()) + ",to="
                    + session.lease().timeoutMs() + ",avglat=" + traffic.averageMs() + ",maxlat=" + traffic.maxMs();
        }
        return line + ")\n";
    }

    private CompletableFuture<String> wchs() {
        CompletableFuture<Long> watchers = gather(loop -> Stream.of(loop.connections().stream()
                        .map(Connection::conversation)
                        .filter(session -> session != null && session.isWatching())
                        .count()))
                .thenApply(counts -> counts.reduce(0L, Long::sum));
        CompletableFuture<Long> paths = gather(loop -> loop.watches.byPath().keySet().stream())
                .thenApply(all -> all.distinct().count());
        return watchers.thenCombine(
                        paths,
                        (connections, distinct) -> connections + " connections watching " + distinct + " paths\n")
                .thenCombine(traffic(), (first, traffic) -> first + "Total watches:" + traffic.watches() + "\n");
    }

    private CompletableFuture<String> watches(Function<Watch, String> heading, Function<Watch, String> item) {
        return gather(loop -> loop.watches.byPath().entrySet().stream()
                        .flatMap(entry -> entry.getValue().stream()
                                .map(watcher -> new Watch(hex(watcher.session), entry.getKey())))
                        .limit(MAX_LINES))
                .thenApply(all -> {
                    StringBuilder text = new StringBuilder();
                    all.collect(Collectors.groupingBy(heading, TreeMap::new, Collectors.toList()))
                            .forEach((head, group) -> {
                                text.append(printable(head)).append('\n');
                                for (Watch watch : group)
                                    text.append('\t')
                                            .append(printable(item.apply(watch)))
                                            .append('\n');
                            });
                    return text.append('\n').toString();
                });
    }

    /** A watch may be set on any text. */
    private static String printable(String path) {
        return path.replaceAll("\\p{Cc}", "?");
    }

    private static String hex(long number) {
        return "0x" + Long.toHexString(number);
    }
}
