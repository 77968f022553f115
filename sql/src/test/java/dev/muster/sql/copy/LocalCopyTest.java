package dev.muster.sql.copy;

import static dev.muster.config.Samples.BETA;
import static dev.muster.config.Samples.KEY;
import static dev.muster.config.Samples.OTHER;
import static dev.muster.config.Samples.publication;
import static dev.muster.config.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.access.accounts.AccountChange;
import dev.muster.access.accounts.Accounts;
import dev.muster.config.ConfigIndex;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.Namespace;
import dev.muster.config.Versions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.LongAdder;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalCopyTest {
    private final LongAdder failures = new LongAdder();

    @TempDir
    Path folder;

    private Mirror mirror;
    private LocalCopy copy;

    @BeforeEach
    void open() throws IOException {
        mirror = new Mirror(new ConfigListeners());
        copy = new LocalCopy(folder, mirror, failures);
    }

    @AfterEach
    void close() throws IOException {
        copy.close();
    }

    @Test
    void aRecordThatACrashCutOffIsDroppedWhereverItWasCut() throws IOException {
        put(KEY, "one");
        int whole = (int) Files.size(file());
        put(KEY, "two");
        byte[] bytes = Files.readAllBytes(file());
        for (int length = whole; length < bytes.length; length += 7) {
            byte[] cut = Arrays.copyOf(bytes, length);
            reopenWith(length % 2 == 0 ? cut : Arrays.copyOf(cut, bytes.length + 100));
            assertThat(text(mirror.index().configs().get(KEY))).isEqualTo("one");
        }
        put(OTHER, "after");
        reopenWith(Files.readAllBytes(file()));
        assertThat(mirror.index().configs()).containsOnlyKeys(KEY, OTHER);
    }

    @Test
    void damageNeverBringsBackAnOlderVersion() throws IOException {
        put(KEY, "one");
        int second = (int) Files.size(file());
        put(KEY, "two");
        int third = (int) Files.size(file());
        put(OTHER, "x");
        byte[] bytes = Files.readAllBytes(file());
        for (int at : List.of(0, second + 1, second + 9, third - 1)) {
            byte[] damaged = bytes.clone();
            damaged[at] ^= 1;
            reopenWith(damaged);
            assertThat(mirror.index().configs()).isEmpty();
        }
    }

    @Test
    void theFileStaysBoundedAndLosesNothingThatChangesWhileItIsRewritten() throws IOException {
        mirror.putCatalog(ConfigIndex.EMPTY.with(new Namespace("dev", "Dev", "")));
        mirror.put(new AccountChange.CreateUser("ann", "hash").applyTo(Accounts.EMPTY));
        CompletableFuture<?> writing = CompletableFuture.runAsync(() -> {
            for (int i = 0; i < 2000; i++) put(new ConfigKey("dev", "G", "d" + i % 20), i + "x".repeat(20_000));
        });
        while (!writing.isDone()) copy.maintain();
        put(KEY, "last");
        copy.maintain();
        Mirror before = mirror;

        assertThat(Files.size(file())).isLessThan(20 << 20);
        reopenWith(Files.readAllBytes(file()));
        assertThat(mirror.index()).isEqualTo(before.index());
        assertThat(mirror.accounts()).isEqualTo(before.accounts());
        assertThat(mirror.entry(KEY)).isEqualTo(before.entry(KEY));
        assertThat(failures.sum()).isZero();
    }

    @Test
    void aCopyThatCannotBeWrittenIsCountedAndStopsNothing() throws IOException {
        Files.createDirectories(folder.resolve("copy.new/in the way"));
        reopenWith(new byte[0]);
        put(KEY, "served");

        assertThat(text(mirror.index().configs().get(KEY))).isEqualTo("served");
        assertThat(failures.sum()).isEqualTo(1);
    }

    private void put(ConfigKey key, String content) {
        Versions versions = new Versions(
                key,
                publication(key, content).over(null, 1, 2),
                List.of(publication(key, "beta").as(BETA).over(null, 3, 4)));
        mirror.put(List.of(new Mirror.Entry(versions, 5, 6)));
    }

    private void reopenWith(byte[] bytes) throws IOException {
        close();
        Files.write(file(), bytes);
        open();
    }

    private Path file() {
        return folder.resolve("copy");
    }
}
