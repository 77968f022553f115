package dev.muster.etcd.service;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.muster.consensus.CoordinationLog;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.rpc.Loop;
import dev.muster.etcd.rpc.Rpc;
import dev.muster.etcd.store.EtcdError;
import dev.muster.etcd.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Takes one event loop's questions about leases to the leader: those of one turn together, and again if the leader changes. */
final class LeaseQuestions {
    private static final long CHECK_MS = 100;
    private static final int CHECKS = 70;
    private static final int MAX_BATCH = 10_000;

    private final Loop loop;
    private final boolean renew;
    private @Nullable Batch gathering;

    private record Asker(Rpc rpc, LongConsumer next) {}

    LeaseQuestions(Loop loop, boolean renew) {
        this.loop = loop;
        this.renew = renew;
    }

    /** {@code next} gets the seconds that the lease has left, or a negative number if it is gone. */
    void ask(Rpc rpc, long id, LongConsumer next) {
        Batch batch = gathering;
        if (batch == null || batch.askers.size() == MAX_BATCH) {
            batch = new Batch();
            gathering = batch;
            loop.execute(batch::start);
        }
        batch.question.addIds(id);
        batch.askers.add(new Asker(rpc, next));
    }

    private final class Batch {
        final Stored.LeaseQuestion.Builder question =
                Stored.LeaseQuestion.newBuilder().setRenew(renew);
        final List<Asker> askers = new ArrayList<>();
        private CoordinationLog.@Nullable Leadership asked;
        private long timer;
        private int checks;
        private boolean done;

        void start() {
            gathering = null;
            timer = loop.vertx().setPeriodic(CHECK_MS, due -> check());
            check();
        }

        private void check() {
            if (checks++ == CHECKS) {
                finish();
                askers.forEach(asker -> asker.rpc.fail(EtcdError.NO_LEADER.exception()));
                return;
            }
            Store store = loop.store();
            CoordinationLog.Leadership leadership = store.log().leadership();
            if (leadership.equals(asked)) return;
            asked = leadership;
            var unused = store.log()
                    .askLeader(store.machine(), question.build().toByteString())
                    .whenComplete((answer, failure) -> loop.execute(() -> {
                        if (failure == null) answered(answer);
                        else asked = null;
                    }));
        }

        private void answered(ByteString bytes) {
            if (done) return;
            Stored.LeaseAnswer answer;
            try {
                answer = Stored.LeaseAnswer.parseFrom(bytes);
            } catch (InvalidProtocolBufferException e) {
                throw new IllegalStateException("the leader's answer about leases cannot be read", e);
            }
            finish();
            for (int i = 0; i < askers.size(); i++) {
                Asker asker = askers.get(i);
                long seconds = answer.getSeconds(i);
                asker.rpc.run(() -> asker.next.accept(seconds));
            }
            askers.forEach(asker -> asker.rpc.flush());
        }

        private void finish() {
            done = true;
            loop.vertx().cancelTimer(timer);
        }
    }
}
