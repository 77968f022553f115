package dev.muster.consensus.core;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import com.google.protobuf.Message;
import dev.muster.consensus.StateMachine;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.SnapshotInput;
import dev.muster.consensus.store.SnapshotOutput;
import dev.muster.fuzz.Commands;
import dev.muster.fuzz.InstantLog;
import dev.muster.fuzz.Machines;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * A snapshot, as a start reads it from a file or a backup and a follower from its leader. The input is a whole file; or a
 * section's id and its bytes, which get valid checksums.
 */
class SnapshotFuzzTest extends Target {
    static Stream<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        for (int id : Machines.IDS) {
            StateMachine<?> machine = Machines.empty(id);
            InstantLog log = new InstantLog();
            for (Message command : Commands.of(id))
                log.propose(machine, command.toByteString()).join().orThrow();
            seeds.add(ByteString.copyFrom(new byte[] {(byte) id})
                    .concat(Machines.image(machine))
                    .toByteArray());
        }
        seeds.add(seal(seeds.get(1)));
        return seeds.stream();
    }

    @Test
    void theSeedsRestore() throws IOException {
        assertThat(seeds()).allSatisfy(seed -> assertThat(restore(seed)).isTrue());
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws Throwable {
        if (input.length > 0) check(input.length, () -> restore(input));
    }

    private static boolean restore(byte[] input) throws IOException {
        boolean whole = Parts.text(input).startsWith("MUSTR");
        byte[] file = whole ? input : seal(input);
        Applier applier = new Applier(
                Machines.IDS.stream()
                        .filter(id -> whole || id == input[0])
                        .<StateMachine<?>>map(Machines::empty)
                        .toList(),
                Path.of(""));
        try {
            applier.restore(new SnapshotInput(new ByteArrayInputStream(file), "the snapshot"));
        } catch (IOException refused) {
            return false;
        } catch (RuntimeException halts) {
            // Only behind valid checksums. The start then fails with the file's name.
            if (whole) throw halts;
            return false;
        }
        for (SnapshotOutput.Section section : applier.capture().values()) section.writeTo(ByteString.newOutput());
        return true;
    }

    private static byte[] seal(byte[] input) throws IOException {
        ByteString.Output file = ByteString.newOutput();
        SnapshotOutput.write(
                file,
                SnapshotHeader.newBuilder().setRestoredMs(input.length % 2).build(),
                Map.of(Byte.toUnsignedInt(input[0]), out -> out.write(input, 1, input.length - 1)));
        return file.toByteString().toByteArray();
    }
}
