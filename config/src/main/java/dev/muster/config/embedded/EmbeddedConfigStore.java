package dev.muster.config.embedded;

import static java.util.concurrent.CompletableFuture.completedFuture;

import dev.muster.config.Author;
import dev.muster.config.Change;
import dev.muster.config.Config;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.config.Publication;
import dev.muster.config.UnsureException;
import dev.muster.config.format.Stored;
import dev.muster.consensus.ReplicatedLog;
import dev.muster.consensus.WriteFailedException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Keeps configs on the replicated log, and serves them from its state machine. */
public final class EmbeddedConfigStore implements ConfigStore {
    private final ReplicatedLog log;
    private final ConfigMachine machine;
    private final Stored.Limits limits;

    public EmbeddedConfigStore(ReplicatedLog log, ConfigMachine machine, StoreLimits limits) {
        this.log = log;
        this.machine = machine;
        this.limits = StoredFormat.encode(limits);
    }

    @Override
    public @Nullable Config get(ConfigKey key) {
        boolean behind = log.isBehind();
        Config config = machine.state().get(key);
        if (config == null && behind) throw new UnsureException();
        return config;
    }

    @Override
    public boolean isOutdated(ConfigKey key, String md5) {
        boolean behind = log.isBehind();
        ConfigState state = machine.state();
        Config config = state.get(key);
        if (md5.equals(config == null ? "" : config.md5())) return false;
        return !behind
                || md5.isEmpty()
                || state.slot(key)
                        .newestFirst()
                        .limit(limits.getKeptChanges())
                        .anyMatch(change -> change.config().md5().equals(md5));
    }

    @Override
    public CompletableFuture<Boolean> publish(Publication publication) {
        return write(command(publication.key(), publication.author())
                .setPublish(Stored.Publish.newBuilder()
                        .setContent(publication.content())
                        .setMd5(publication.md5())
                        .setAttributes(StoredFormat.encode(publication.attributes()))
                        .setExpectedMd5(publication.expectedMd5())));
    }

    @Override
    public CompletableFuture<?> remove(ConfigKey key, Author author) {
        return write(command(key, author).setRemove(true));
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

    private Stored.Command.Builder command(ConfigKey key, Author author) {
        return Stored.Command.newBuilder()
                .setKey(StoredFormat.encode(key))
                .setAuthor(StoredFormat.encode(author))
                .setLimits(limits);
    }

    private CompletableFuture<Boolean> write(Stored.Command.Builder command) {
        return log.proposeEverywhere(machine, command.build().toByteString())
                .thenApply(outcome -> switch (outcome.orThrow()) {
                    case DONE -> true;
                    case MD5_MISMATCH -> false;
                    case OVER_QUOTA ->
                        throw new WriteFailedException("nothing was written: the configs would exceed "
                                + limits.getQuotaBytes()
                                + " bytes; remove some, or raise muster.config.quota-bytes and the heap");
                });
    }
}
