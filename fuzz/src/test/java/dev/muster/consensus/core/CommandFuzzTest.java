package dev.muster.consensus.core;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.code_intelligence.jazzer.mutation.annotation.WithSize;
import com.google.protobuf.Message;
import dev.muster.consensus.StateMachine;
import dev.muster.consensus.proto.Batch;
import dev.muster.consensus.proto.Command;
import dev.muster.fuzz.Commands;
import dev.muster.fuzz.Machines;
import dev.muster.fuzz.Target;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A batch that a peer forwards, or that a log holds, for each state machine. A command that no node would propose may halt
 * the log; but what was applied must come back from a snapshot.
 */
class CommandFuzzTest extends Target {
    private static final int FIRST_MACHINE = 10;
    private static final int MACHINES = 6;

    static Stream<Arguments> seeds() {
        return IntStream.range(0, MACHINES).mapToObj(at -> {
            Object[] lists = Collections.nCopies(MACHINES, List.of()).toArray();
            lists[at] = Commands.of(FIRST_MACHINE + at);
            return Arguments.of(lists);
        });
    }

    @Test
    void theSeedsApply() throws IOException {
        for (int id : Machines.IDS) apply(Machines.empty(id), Commands.of(id));
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(
            @NotNull @WithSize(max = 12) List<dev.muster.naming.format.Stored.@NotNull Command> naming,
            @NotNull @WithSize(max = 12) List<dev.muster.config.format.Stored.@NotNull Command> configs,
            @NotNull @WithSize(max = 12) List<dev.muster.access.format.Stored.@NotNull Command> accounts,
            @NotNull @WithSize(max = 12) List<dev.muster.locks.format.Stored.@NotNull Command> locks,
            @NotNull @WithSize(max = 12) List<dev.muster.etcd.format.Stored.@NotNull Command> etcd,
            @NotNull @WithSize(max = 12) List<dev.muster.zookeeper.format.Stored.@NotNull Command> znodes)
            throws Throwable {
        int id = FIRST_MACHINE;
        for (List<? extends Message> commands : List.of(naming, configs, accounts, locks, etcd, znodes)) {
            if (!commands.isEmpty()) fuzz(id, commands);
            id++;
        }
    }

    private static void fuzz(int id, List<? extends Message> commands) throws Throwable {
        check(commands.stream().mapToInt(Message::getSerializedSize).sum(), () -> {
            StateMachine<?> machine = Machines.empty(id);
            try {
                apply(machine, commands);
            } catch (IOException | RuntimeException halts) {
                return;
            }
            Machines.requireRestorable(machine);
        });
    }

    private static void apply(StateMachine<?> machine, List<? extends Message> commands) throws IOException {
        Batch.Builder batch = Batch.newBuilder().setSequence(1).setTimeMs(1);
        for (Message command : commands)
            batch.addCommands(Command.newBuilder().setMachine(machine.id()).setBody(command.toByteString()));
        new Applier(List.of(machine), Path.of("")).apply(batch.build(), 1);
    }
}
