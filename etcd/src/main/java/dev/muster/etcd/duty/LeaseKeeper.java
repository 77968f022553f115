package dev.muster.etcd.duty;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.consensus.CoordinationLog;
import dev.muster.consensus.Outcome;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.store.EtcdMachine;
import dev.muster.etcd.store.Store;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** While this node leads, times the leases, renews them for every node, and proposes their expiry. Its state belongs to one thread. */
final class LeaseKeeper implements EtcdMachine.Listener {
    /** A new leader restarts every timer, and adds this for clients to find it. */
    private static final long GRACE_SECONDS = 1;

    private static final int MAX_EXPIRING = 2000;

    private final Store store;
    private final Executor thread;
    private volatile @Nullable Term term;
    private int expiring;

    private record Term(long epoch, LeaseTimers timers) {}

    LeaseKeeper(Store store, Executor thread) {
        this.store = store;
        this.thread = thread;
    }

    @Override
    public void leaseChanged(long id) {
        if (term == null) return;
        thread.execute(() -> {
            Term now = term;
            if (now != null) follow(now, id);
        });
    }

    /** Each import or snapshot holds its own grants, so timers that run stay as they are. */
    @Override
    public void replaced() {
        thread.execute(() -> {
            Term now = term;
            if (now != null) followAll(now);
        });
    }

    void tick() {
        Term now = currentTerm();
        if (now == null) return;
        for (LeaseTimers.Timer timer : now.timers.takeDue(MAX_EXPIRING - expiring)) {
            expiring++;
            var revoke = Stored.Revoke.newBuilder().setId(timer.id()).setGrantIndex(timer.grantIndex());
            var unused = store.proposeOwn(Stored.Command.newBuilder().setRevoke(revoke), now.epoch)
                    .thenRunAsync(
                            () -> {
                                expiring--;
                                follow(now, timer.id());
                                now.timers.putBack(timer);
                            },
                            thread);
        }
    }

    /**
     * Any thread. The barrier comes first: it proves that no later leader had started its timers when the client asked, so
     * the lease lasts its TTL from then, whoever leads next.
     */
    CompletableFuture<ByteString> answer(long epoch, ByteString question) {
        return store.log()
                .catchUp()
                .thenApplyAsync(
                        outcome -> {
                            Term now = currentTerm();
                            if (!(outcome instanceof Outcome.Applied) || now == null || now.epoch != epoch)
                                throw new IllegalStateException("the node does not lead");
                            return answer(now, question);
                        },
                        thread);
    }

    private ByteString answer(Term now, ByteString bytes) {
        Stored.LeaseQuestion question;
        try {
            question = Stored.LeaseQuestion.parseFrom(bytes);
        } catch (InvalidProtocolBufferException e) {
            throw new IllegalArgumentException("a question about leases cannot be read", e);
        }
        Stored.LeaseAnswer.Builder answer = Stored.LeaseAnswer.newBuilder();
        for (long id : question.getIdsList()) {
            follow(now, id);
            answer.addSeconds(question.getRenew() ? now.timers.renew(id) : now.timers.secondsLeft(id));
        }
        return answer.build().toByteString();
    }

    private @Nullable Term currentTerm() {
        CoordinationLog.Leadership leadership = store.log().leadership();
        Term now = term;
        if (!leadership.leading()) {
            term = null;
            return null;
        }
        if (now != null && now.epoch == leadership.epoch()) return now;
        now = new Term(leadership.epoch(), new LeaseTimers(() -> System.nanoTime() / 1000));
        term = now;
        followAll(now);
        return now;
    }

    private void followAll(Term now) {
        store.state().space().leases().forEach((id, lease) -> now.timers.follow(id, lease, GRACE_SECONDS));
    }

    private void follow(Term now, long id) {
        now.timers.follow(id, store.state().space().leases().get(id), 0);
    }
}
