package dev.muster.etcd.duty;

import dev.muster.consensus.CoordinationLog;
import dev.muster.consensus.LogStatus;
import dev.muster.etcd.api.Member;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.store.KeySpace;
import dev.muster.etcd.store.Store;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Expires leases, compacts, and keeps in the log what this node's settings say. With nothing to do, it writes nothing. */
public final class Duties implements AutoCloseable {
    private static final Logger logger = LoggerFactory.getLogger(Duties.class);
    private static final long TICK_MS = 100;

    private final Store store;
    private final ScheduledExecutorService thread = new ScheduledThreadPoolExecutor(
            1, task -> new Thread(task, "muster-etcd"), new ThreadPoolExecutor.DiscardPolicy());
    private final LeaseKeeper leases;
    private final Compactor compactor;
    private final long self;
    private final @Nullable Member card;
    private final @Nullable Supplier<CompletableFuture<String>> rootHash;
    private CompletableFuture<?> announcing = CompletableFuture.completedFuture(true);
    private CompletableFuture<?> settingUp = CompletableFuture.completedFuture(true);
    private @Nullable CompletableFuture<String> hashed;

    /**
     * Starts at once.
     *
     * @param card this member's name and URLs; null if its port is off
     * @param rootHash null unless the settings give root a password
     */
    public Duties(
            Store store,
            Retention retention,
            @Nullable Member card,
            @Nullable Supplier<CompletableFuture<String>> rootHash) {
        this.store = store;
        this.card = card;
        this.rootHash = rootHash;
        self = store.log().status().self().value();
        compactor = new Compactor(retention, System.nanoTime());
        leases = new LeaseKeeper(store, thread);
        store.machine().listen(leases);
        store.log().serveAsLeader(store.machine(), leases::answer);
        var unused = thread.scheduleWithFixedDelay(this::tick, 0, TICK_MS, TimeUnit.MILLISECONDS);
    }

    private void tick() {
        try {
            leases.tick();
            compact();
            if (announcing.isDone()) announce();
            if (rootHash != null && settingUp.isDone()) setUpRoot(rootHash);
        } catch (RuntimeException e) {
            logger.error("A duty of the etcd store failed, and will be tried again", e);
        }
    }

    private void compact() {
        KeySpace space = store.state().space();
        long lowest = compactor.due(System.nanoTime(), space.revision());
        if (lowest <= Math.max(1, space.compacted())) return;
        CoordinationLog.Leadership leadership = store.log().leadership();
        if (leadership.leading()) {
            var unused = store.proposeOwn(Stored.Command.newBuilder().setCompact(lowest), leadership.epoch());
        }
    }

    private void announce() {
        if (Objects.equals(card, store.state().members().get(self))) return;
        LogStatus status = store.log().status();
        List<Long> members =
                status.members().stream().map(member -> member.id().value()).toList();
        if (status.obstacle() != null || !members.contains(self)) return;
        var announcement = Stored.Announcement.newBuilder()
                .setMember(card != null ? card : Member.newBuilder().setID(self).build())
                .addAllMembers(members);
        announcing = store.proposeOwn(Stored.Command.newBuilder().setAnnounce(announcement), 0);
    }

    private void setUpRoot(Supplier<CompletableFuture<String>> hash) {
        if (store.state().accounts().isSetUp()) return;
        if (hashed == null || hashed.isCompletedExceptionally()) hashed = hash.get();
        settingUp = hashed.thenCompose(done -> store.proposeOwn(
                Stored.Command.newBuilder()
                        .setAccount(Stored.AccountChange.newBuilder().setSetUpRoot(done)),
                0));
    }

    @Override
    public void close() {
        thread.shutdownNow();
    }
}
