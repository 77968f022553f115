package dev.muster.consensus.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.muster.consensus.LogOptions;
import dev.muster.consensus.Outcome;
import dev.muster.consensus.group.AddressBook;
import dev.muster.consensus.proto.Batch;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.SnapshotInput;
import dev.muster.consensus.store.SnapshotOutput;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ProposerTest {
    private record Sent(Batch batch, Consumer<Rejection> rejected) {}

    private final Threads threads = new Threads();
    private final List<Sent> sent = new CopyOnWriteArrayList<>();
    private final AddressBook machine = new AddressBook();
    private final Applier applier = new Applier(List.of(machine), Path.of("log"));
    private final Proposer proposer = new Proposer(
            7,
            applier,
            LogOptions.defaults(),
            new Pacer(threads),
            (batch, rejected) -> sent.add(new Sent(batch, rejected)));

    @AfterEach
    void stop() {
        threads.stop();
    }

    private CompletableFuture<Outcome<Boolean>> propose() {
        return proposer.propose(machine, ByteString.EMPTY, false);
    }

    private void commit(int attempt) throws IOException {
        Batch batch = sent.get(attempt).batch();
        proposer.applied(batch, applier.apply(batch, 1));
    }

    @Test
    void aLoneWriterIsNeverHeld() throws IOException {
        for (int i = 0; i < 3; i++) {
            var outcome = propose();
            commit(i);
            assertThat(outcome.getNow(null)).isEqualTo(new Outcome.Applied<>(true));
        }
    }

    @Test
    void heldCommandsLeaveEvenIfNoMoreCome() throws IOException {
        var unused = propose();
        var held = propose();
        commit(0);
        await().until(() -> sent.size() == 2);
        commit(1);
        assertThat(held.getNow(null)).isEqualTo(new Outcome.Applied<>(true));
    }

    @Test
    void aBatchThatWasSentTwiceAppliesOnce() throws IOException {
        var outcome = propose();
        proposer.resend();
        commit(0);
        commit(1);
        assertThat(outcome.getNow(null)).isEqualTo(new Outcome.Applied<>(true));
        assertThat(applier.progress().getCommands()).isEqualTo(1);
    }

    @Test
    void aWriteIsRefusedOnlyIfEveryAttemptWas() {
        var refused = propose();
        sent.get(0).rejected().accept(new Rejection("electing", true));
        proposer.tick();
        sent.get(1).rejected().accept(new Rejection("full", false));
        assertThat(refused.getNow(null)).isEqualTo(new Outcome.Refused<>("full"));

        var unknown = propose();
        proposer.resend();
        sent.get(3).rejected().accept(new Rejection("full", false));
        assertThat(unknown.getNow(null)).isEqualTo(new Outcome.Unknown<>("full"));
    }

    @Test
    void anAbandonedBatchCannotApplyAfterALaterOne() throws IOException {
        var abandoned = propose();
        proposer.failAll("no majority");
        var later = propose();
        commit(1);
        commit(0);
        assertThat(abandoned.getNow(null)).isInstanceOf(Outcome.Unknown.class);
        assertThat(later.getNow(null)).isInstanceOf(Outcome.Applied.class);
        assertThat(applier.progress().getCommands()).isEqualTo(1);
    }

    @Test
    void aSnapshotRemembersWhichBatchesApplied() throws IOException {
        var outcome = propose();
        Batch batch = sent.get(0).batch();
        Applier leader = new Applier(List.of(new AddressBook()), Path.of("leader"));
        leader.apply(batch, 1);
        ByteArrayOutputStream snapshot = new ByteArrayOutputStream();
        SnapshotOutput.write(snapshot, SnapshotHeader.getDefaultInstance(), leader.capture());
        applier.restore(new SnapshotInput(new ByteArrayInputStream(snapshot.toByteArray()), "snapshot"));
        commit(0);
        assertThat(outcome.getNow(null)).isInstanceOf(Outcome.Unknown.class);
        assertThat(applier.progress().getCommands()).isEqualTo(1);
    }
}
