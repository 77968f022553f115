package dev.muster.consensus;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.google.protobuf.ByteString;
import dev.muster.consensus.store.FaultyDisk;
import dev.muster.consensus.store.Folders;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(EngineKind.class)
class LogNodeTest {
    private static final LogOptions OFTEN = LogOptions.defaults().withSnapshotThresholdBytes(4096);

    @Parameter
    EngineKind engine;

    @TempDir
    Path dir;

    private final FaultyDisk disk = new FaultyDisk();
    private Journal journal;
    private LogNode node;

    private void open(LogOptions options, StateMachine<?>... others) throws IOException {
        close();
        journal = new Journal(10);
        List<StateMachine<?>> machines = new ArrayList<>(List.of(others));
        machines.add(journal);
        node = LogNode.open(dir, machines, options.withEngine(engine), null, disk);
    }

    @AfterEach
    void close() {
        if (node != null) node.close();
    }

    private CompletableFuture<Outcome<Long>> propose(String text) {
        return node.propose(journal, ByteString.copyFromUtf8(text));
    }

    private long write(String text) {
        return propose(text).join().orThrow();
    }

    private void writeUntilSnapshot() {
        await().pollInterval(Duration.ofMillis(1))
                .until(() -> write("x".repeat(1000)) > 0 && Files.exists(dir.resolve("snapshot")));
    }

    @Test
    void commandsKeepTheirOrderAndStampsAcrossSnapshotsAndRestarts() throws IOException {
        List<String> expected = new ArrayList<>();
        open(OFTEN);
        for (int round = 0; round < 4; round++) {
            List<CompletableFuture<Outcome<Long>>> outcomes = new ArrayList<>();
            for (int i = 0; i < 500; i++) {
                expected.add(round + "/" + i);
                outcomes.add(propose(round + "/" + i));
            }
            for (int i = 0; i < 500; i++)
                assertThat(outcomes.get(i).join().orThrow()).isEqualTo(round * 500L + i + 1);
            List<Journal.Line> before = journal.lines();
            open(OFTEN);
            assertThat(journal.lines()).isEqualTo(before);
        }
        assertThat(journal.texts()).isEqualTo(expected);
    }

    @Test
    void nothingIsAcknowledgedBeforeItsSyncAndWaitingCommandsShareOne() throws Exception {
        open(LogOptions.defaults());
        int before = disk.syncs.get();
        disk.syncGate = new CompletableFuture<>();
        List<CompletableFuture<Outcome<Long>>> outcomes =
                IntStream.range(0, 100).mapToObj(i -> propose("c" + i)).toList();
        await().during(Duration.ofMillis(200)).until(() -> outcomes.stream().noneMatch(Future::isDone));
        disk.syncGate.complete(true);
        assertThat(outcomes.get(99).join().orThrow()).isEqualTo(100);
        assertThat(disk.syncs.get() - before).isLessThan(10);
    }

    @Test
    void theLargestCommandSurvivesARestartAndALargerOneIsRefused() throws IOException {
        open(LogOptions.defaults());
        String largest = "x".repeat(LogOptions.MAX_COMMAND_BYTES);
        write(largest);
        assertThat(propose(largest + "x").join()).isInstanceOf(Outcome.Refused.class);
        open(LogOptions.defaults());
        assertThat(journal.texts().equals(List.of(largest))).isTrue();
    }

    @Test
    void aHungDiskFillsTheQueueThenTimesOut() throws IOException {
        open(LogOptions.defaults().withMaxPendingBytes(2500).withWriteTimeout(Duration.ofSeconds(1)));
        disk.syncGate = new CompletableFuture<>();
        var sent = propose("a".repeat(1000));
        var waiting = propose("b".repeat(1000));
        assertThatThrownBy(() -> write("c".repeat(1000))).hasMessageContaining("too many writes are waiting");
        assertThat(sent.join()).isInstanceOf(Outcome.Unknown.class);
        assertThat(waiting.join()).isNotInstanceOf(Outcome.Applied.class);
        disk.syncGate.complete(true);
        await().until(() -> propose("d").join() instanceof Outcome.Applied);
        assertThat(journal.texts()).startsWith("a".repeat(1000)).endsWith("d");
    }

    @Test
    void diskUseStaysBounded() throws IOException {
        StateMachine<Boolean> forgetful = new StateMachine<>() {
            @Override
            public int id() {
                return 11;
            }

            @Override
            public Boolean apply(ByteString command, Stamp stamp) {
                return true;
            }

            @Override
            public Image capture() {
                return out -> {};
            }

            @Override
            public void restore(InputStream image) {}
        };
        open(OFTEN, forgetful);
        ByteString command = ByteString.copyFrom(new byte[10_000]);
        for (int i = 0; i < 500; i++) node.propose(forgetful, command).join().orThrow();
        await().until(() -> node.propose(forgetful, command).join().orThrow()
                && Folders.segments(dir).size() <= 4);
        open(OFTEN, forgetful);
        assertThat(write("next")).isGreaterThan(501);
    }

    @Test
    void aFullDiskRefusesWritesServesReadsAfterARestartAndRecoversAlone() throws IOException {
        open(OFTEN);
        disk.full = true;
        Outcome<Long> outcome;
        do {
            outcome = propose("x".repeat(1000)).join();
        } while (outcome instanceof Outcome.Applied);
        assertThat(outcome).isInstanceOf(Outcome.Refused.class).asString().contains("No space left", dir.toString());
        List<String> acknowledged = journal.texts();

        open(OFTEN);
        assertThat(journal.texts()).isNotEmpty().isEqualTo(acknowledged);
        assertThat(node.obstacle()).get().asString().contains("No space left");

        disk.full = false;
        await().until(() -> node.obstacle().isEmpty());
        assertThat(write("after")).isEqualTo(acknowledged.size() + 1L);
    }

    @Test
    void theEngineIsRebuiltAfterAnIoError() throws IOException {
        open(LogOptions.defaults());
        write("before");
        disk.failing = true;
        assertThat(propose("during").join()).isInstanceOf(Outcome.Unknown.class);
        assertThat(propose("refused").join())
                .isInstanceOf(Outcome.Refused.class)
                .asString()
                .contains("Input/output error");
        disk.failing = false;
        await().until(() -> node.obstacle().isEmpty());
        write("after");
        assertThat(journal.texts()).containsExactly("before", "after");
        open(LogOptions.defaults());
        assertThat(journal.texts()).containsExactly("before", "after");
    }

    @Test
    void anExceptionInApplyHaltsTheLogAndTheNextStart() throws IOException {
        open(LogOptions.defaults());
        write("fine");
        assertThat(propose("boom").join()).isInstanceOf(Outcome.Unknown.class);
        assertThatThrownBy(() -> write("later"))
                .hasMessageContainingAll("nothing was written", "halted", "planted fault");
        assertThatThrownBy(() -> open(LogOptions.defaults()))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("planted fault");
    }

    @Test
    void aSnapshotOpensWithANewMachineButNotWithoutAnOldOne() throws IOException {
        open(OFTEN);
        writeUntilSnapshot();
        Journal added = new Journal(11);
        open(OFTEN, added);
        assertThat(journal.restored).isTrue();
        node.propose(added, ByteString.copyFromUtf8("new")).join().orThrow();
        assertThat(added.texts()).containsExactly("new");
        assertThatThrownBy(() -> open(OFTEN)).hasMessageContainingAll("newer release", "state machine 11");
    }

    @Test
    void aDamagedSnapshotStopsTheStartAndChangesNothing() throws IOException {
        open(OFTEN);
        writeUntilSnapshot();
        close();
        Folders.flip(dir.resolve("snapshot"), 2000);
        var before = Folders.contents(dir);
        assertThatThrownBy(() -> open(OFTEN))
                .hasMessageContainingAll(dir.resolve("snapshot") + " is damaged", "Restore a backup");
        assertThat(Folders.contents(dir)).isEqualTo(before);
    }

    @Test
    void aFileWhereTheFolderShouldBeIsNamed() throws IOException {
        Path file = Files.createFile(dir.resolve("log"));
        assertThatThrownBy(() -> LogNode.open(file, List.of(), OFTEN))
                .hasMessageContaining(file + ": a file is in the way");
    }

    @Test
    void closingLetsPendingWritesFinishAndRefusesLaterOnes() throws IOException {
        open(LogOptions.defaults());
        var pending = IntStream.range(0, 100).mapToObj(i -> propose("c" + i)).toList();
        close();
        assertThat(pending).allMatch(outcome -> outcome.join() instanceof Outcome.Applied);
        assertThatThrownBy(() -> write("late")).hasMessageContaining("shutting down");
    }
}
