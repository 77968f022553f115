package dev.muster.nacos.http.archive;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.google.protobuf.ByteString;
import dev.muster.access.Caller;
import dev.muster.config.Author;
import dev.muster.config.ClashPolicy;
import dev.muster.config.embedded.ConfigMachine;
import dev.muster.config.embedded.EmbeddedConfigStore;
import dev.muster.config.embedded.StoreLimits;
import dev.muster.fuzz.Fake;
import dev.muster.fuzz.InstantLog;
import dev.muster.fuzz.Machines;
import dev.muster.fuzz.Parts;
import dev.muster.fuzz.Target;
import dev.muster.nacos.wire.Refusal;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.provider.MethodSource;

/** An import of configs, from the zip to the store. The input is a zip, or parts that each hold a name, a line end and content. */
class ArchiveFuzzTest extends Target {
    private static final byte[] CURRENT = Parts.of("top/g/a.yaml\nk: v", "top/.DS_Store\n", """
            top/.metadata.yml
            metadata:
            - {group: g, dataId: "a.yaml", type: yaml, desc: "\\U0001F600\\x41", use: 'u', appName: !!str &p p, configTags: ~}
            - group: h
              dataId: |
                b
            """);
    private static final byte[] OLD = Parts.of("g/a.b\ntext", ".meta.yml\ng.a~b.app=shop\r\n");

    static Stream<byte[]> seeds() throws IOException {
        return Stream.of(CURRENT, OLD, zip(CURRENT).toByteArray(), Parts.of("x/y/g/a\n1", "x\\y\\g\\b\n2"));
    }

    @Test
    void theSeedsAreImported() throws IOException {
        assertThat(load(CURRENT)).startsWith("written=1 ");
        assertThat(load(OLD)).startsWith("written=1 ");
    }

    @MethodSource("seeds")
    @FuzzTest
    void fuzz(byte[] input) throws Throwable {
        check(input.length, () -> load(input));
    }

    private static String load(byte[] input) throws IOException {
        Archive archive;
        try {
            archive = Archive.read(
                    Parts.text(input).startsWith("PK") ? ByteString.copyFrom(input) : zip(input),
                    new Unzipper(100, 1 << 20));
        } catch (BadArchive | Refusal refused) {
            return refused.getMessage();
        }
        ConfigMachine machine = new ConfigMachine((before, after) -> {});
        Outcome outcome = new Batch(
                        new EmbeddedConfigStore(
                                new InstantLog(),
                                machine,
                                StoreLimits.of(16 << 20, 16 << 20),
                                () -> Long.MAX_VALUE,
                                () -> 0),
                        "public",
                        ClashPolicy.OVERWRITE,
                        Fake.of(Caller.class, (method, arguments) -> true),
                        new Author("", ""))
                .publish(archive.items(), archive.ignored());
        Machines.requireRestorable(machine);
        return outcome.summary();
    }

    private static ByteString zip(byte[] input) throws IOException {
        ByteString.Output bytes = ByteString.newOutput();
        Set<String> names = new HashSet<>();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (byte[] part : Parts.split(input)) {
                String[] file = Parts.text(part).split("\n", 2);
                if (file.length < 2 || !names.add(file[0])) continue;
                zip.putNextEntry(new ZipEntry(file[0]));
                zip.write(Parts.bytes(file[1]));
            }
        }
        return bytes.toByteString();
    }
}
