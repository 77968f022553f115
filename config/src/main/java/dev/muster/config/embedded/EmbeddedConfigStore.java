package dev.muster.config.embedded;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.muster.cluster.Failures;
import dev.muster.config.Author;
import dev.muster.config.Capacity;
import dev.muster.config.Change;
import dev.muster.config.ClashPolicy;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigRefusedException;
import dev.muster.config.ConfigStore;
import dev.muster.config.Dossier;
import dev.muster.config.Item;
import dev.muster.config.Namespace;
import dev.muster.config.Publication;
import dev.muster.config.embedded.ConfigMachine.Done;
import dev.muster.config.format.Stored;
import dev.muster.consensus.ReplicatedLog;
import dev.muster.consensus.WriteFailedException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/** Keeps configs on the replicated log, and serves them from its state machine. */
public final class EmbeddedConfigStore implements ConfigStore {
    private final ReplicatedLog log;
    private final ConfigMachine machine;
    private final StoreLimits limits;
    private final LongSupplier roomBytes;
    private final LongSupplier freeBytes;

    /**
     * @param roomBytes lowers the quota while other data takes the heap; each write carries the quota of its moment
     * @param freeBytes what no data takes, and so what the kept changes may grow by once they are past that quota
     */
    public EmbeddedConfigStore(
            ReplicatedLog log,
            ConfigMachine machine,
            StoreLimits limits,
            LongSupplier roomBytes,
            LongSupplier freeBytes) {
        this.log = log;
        this.machine = machine;
        this.limits = limits;
        this.roomBytes = roomBytes;
        this.freeBytes = freeBytes;
    }

    /** What counts against {@link #quotaBytes}. */
    public long usedBytes() {
        return machine.state().currentBytes();
    }

    public long historyBytes() {
        ConfigState state = machine.state();
        return state.keptBytes() + state.spareBytes();
    }

    public long quotaBytes() {
        return Math.min(limits.quotaBytes(), roomBytes.getAsLong());
    }

    @Override
    public ConfigIndex index() {
        return machine.state().index();
    }

    @Override
    public boolean isBehind() {
        return log.isBehind();
    }

    @Override
    public boolean remembers(ConfigKey key, String md5) {
        return machine.state()
                .slot(key)
                .newestFirst()
                .limit(limits.keptChanges())
                .anyMatch(change -> change.config().md5().equals(md5));
    }

    @Override
    public CompletableFuture<Boolean> publish(Publication publication) {
        return write(StoredFormat.encode(publication)).thenApply(Done::held);
    }

    @Override
    public CompletableFuture<List<ConfigKey>> publishAll(List<Publication> publications, ClashPolicy policy) {
        List<List<Stored.Command>> parts = Parts.split(publications.stream()
                .map(one -> StoredFormat.encode(one).build())
                .toList());
        if (parts.size() <= 1) {
            return write(batch(parts.isEmpty() ? List.of() : parts.get(0), policy))
                    .thenApply(Done::clashes);
        }
        ConfigIndex index = index();
        List<ConfigKey> clashes = publications.stream()
                .map(Publication::key)
                .filter(index.configs()::containsKey)
                .toList();
        if (policy == ClashPolicy.ABORT && !clashes.isEmpty()) return completedFuture(clashes);
        try {
            index.checkRoom(publications.stream()
                    .filter(one ->
                            policy == ClashPolicy.OVERWRITE || !index.configs().containsKey(one.key()))
                    .toList());
        } catch (ConfigRefusedException e) {
            return failedFuture(e);
        }
        return publishInParts(parts, policy);
    }

    @Override
    public CompletableFuture<?> remove(ConfigKey key, Author author) {
        return write(StoredFormat.command(key, author).setRemove(true));
    }

    @Override
    public CompletableFuture<?> removeGray(ConfigKey key, String grayName, Author author) {
        return write(StoredFormat.command(key, author).setRemoveGray(grayName));
    }

    @Override
    public CompletableFuture<HistoryPage> history(ConfigKey key, long skip, int limit) {
        Slot slot = machine.state().slot(key);
        return completedFuture(new HistoryPage(
                slot.changeCount(), slot.newestFirst().skip(skip).limit(limit).toList()));
    }

    @Override
    public CompletableFuture<Optional<Change>> change(ConfigKey key, long id) {
        return completedFuture(machine.state().slot(key).change(id));
    }

    @Override
    public CompletableFuture<Boolean> createNamespace(Namespace namespace) {
        return completedFuture(namespace)
                .thenAccept(index()::checkRoom)
                .thenCompose(
                        room -> write(Stored.Command.newBuilder().setCreateNamespace(StoredFormat.encode(namespace))))
                .thenApply(Done::held);
    }

    @Override
    public CompletableFuture<Boolean> updateNamespace(Namespace namespace) {
        return write(Stored.Command.newBuilder().setUpdateNamespace(StoredFormat.encode(namespace)))
                .thenApply(Done::held);
    }

    @Override
    public CompletableFuture<?> removeNamespace(String id) {
        return write(Stored.Command.newBuilder().setRemoveNamespace(id));
    }

    @Override
    public CompletableFuture<?> setCapacity(Capacity capacity) {
        return completedFuture(capacity)
                .thenAccept(index()::checkRoom)
                .thenCompose(room -> write(Stored.Command.newBuilder().setSetCapacity(StoredFormat.encode(capacity))));
    }

    @Override
    public void dump(Consumer<Item> sink) {
        ConfigState state = machine.state();
        state.index().namespaces().values().forEach(sink);
        state.index().capacities().values().forEach(sink);
        for (ConfigKey key : state.keys()) {
            sink.accept(new Dossier(
                    state.index().versions(key), state.slot(key).oldestFirst().toList()));
        }
    }

    @Override
    public CompletableFuture<?> load(List<Item> items) {
        CompletableFuture<?> done = completedFuture(true);
        for (List<Stored.Step> part : Parts.split(Parts.steps(items, machine.state()))) {
            done = done.thenComposeAsync(before -> write(
                    Stored.Command.newBuilder().setLoad(Stored.Load.newBuilder().addAllSteps(part))));
        }
        return done;
    }

    /** Later parts are encoded away from the log's thread, which completes the part before. */
    private CompletableFuture<List<ConfigKey>> publishInParts(List<List<Stored.Command>> parts, ClashPolicy policy) {
        List<ConfigKey> clashes = new ArrayList<>();
        CompletableFuture<Integer> handled = completedFuture(0);
        for (List<Stored.Command> part : parts) {
            handled =
                    handled.thenComposeAsync(count -> write(batch(part, policy)).handle((done, failure) -> {
                        if (failure != null)
                            throw stoppedAfter(
                                    count,
                                    String.valueOf(Failures.unwrap(failure).getMessage()));
                        if (policy == ClashPolicy.ABORT && !done.clashes().isEmpty()) {
                            throw stoppedAfter(
                                    count, "'" + done.clashes().get(0).dataId() + "' was created meanwhile");
                        }
                        clashes.addAll(done.clashes());
                        return count + part.size();
                    }));
        }
        return handled.thenApply(count -> clashes);
    }

    private static WriteFailedException stoppedAfter(int count, String cause) {
        return new WriteFailedException("the first " + count + " configs of the batch are done; of the rest: " + cause);
    }

    private static Stored.Command.Builder batch(List<Stored.Command> publications, ClashPolicy policy) {
        return Stored.Command.newBuilder()
                .setBatch(Stored.Batch.newBuilder().setPolicy(policy.name()).addAllPublications(publications));
    }

    /**
     * A command has one quota, for the configs and for their kept changes. If the changes need more than the configs may
     * have, the command carries that, and this node holds the configs to theirs before it proposes.
     */
    private CompletableFuture<Done> write(Stored.Command.Builder builder) {
        long quota = quotaBytes();
        long forKept = Math.min(limits.quotaBytes(), machine.state().keptBytes() + freeBytes.getAsLong());
        Stored.Command command = builder.setLimits(StoredFormat.encode(limits.withQuotaBytes(Math.max(quota, forKept))))
                .build();
        if (forKept > quota && machine.wouldOutgrow(command, quota)) return failedFuture(overQuota(quota));
        return log.proposeEverywhere(machine, command.toByteString()).thenApply(outcome -> {
            ConfigMachine.Result result = outcome.orThrow();
            if (result instanceof Done done) return done;
            if (result instanceof ConfigMachine.Refused refused) throw new ConfigRefusedException(refused.reason());
            throw overQuota(quota);
        });
    }

    private static WriteFailedException overQuota(long quota) {
        return new WriteFailedException("nothing was written: the configs would exceed " + quota
                + " bytes; remove some, or raise muster.config.quota-bytes and the heap");
    }
}
