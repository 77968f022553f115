package dev.muster.access.login;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.access.accounts.AccountChange;
import dev.muster.access.accounts.MemoryStore;
import dev.muster.access.audit.AuditTrail;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AdministratorTest {
    @TempDir
    Path root;

    private final MemoryStore store = new MemoryStore();
    private final List<AutoCloseable> running = new ArrayList<>();

    @AfterEach
    void stop() throws Exception {
        for (AutoCloseable part : running) part.close();
    }

    @Test
    void ofNodesThatRaceExactlyOneKeepsAPassword() throws IOException {
        store.writable = false;
        List<PasswordFiles> nodes = List.of(files("a"), files("b"), files("c"));
        List<Administrator> all =
                nodes.stream().map(node -> start(node, null, false)).toList();
        assertThat(nodes).noneMatch(node -> Files.exists(node.generated()));

        store.writable = true;
        all.forEach(AdministratorTest::awaitSettled);

        assertThat(nodes).noneMatch(node -> Files.exists(node.candidate()));
        assertThat(nodes)
                .filteredOn(node -> Files.exists(node.generated()))
                .singleElement()
                .satisfies(winner -> assertPassword(PasswordFiles.read(winner.generated())));
    }

    @Test
    void aPasswordThatWasStoredJustBeforeACrashIsNotLost() throws IOException {
        PasswordFiles node = files("a");
        node.write(node.candidate(), "stored");
        store.change(new AccountChange.SetAdministrator("nacos", Passwords.hash("stored"), true))
                .join();

        awaitSettled(start(node, null, false));

        assertThat(node.generated()).hasContent("stored");
    }

    @Test
    void aGivenPasswordNeverReplacesAnAdministrator() throws IOException {
        store.change(new AccountChange.SetAdministrator("root", "hash", true)).join();

        awaitSettled(start(files("a"), "given", true));

        assertThat(store.accounts.user("nacos")).isNull();
    }

    @Test
    void aResetBeforeTheFirstStartBeatsTheGivenPasswordAndKeepsItsFile() throws IOException {
        PasswordFiles node = files("a");
        node.requestReset(null);

        awaitSettled(start(node, "given", true));

        assertPassword(PasswordFiles.read(node.generated()));
        assertThat(node.isResetPending()).isFalse();
    }

    private PasswordFiles files(String node) throws IOException {
        return new PasswordFiles(Files.createDirectory(root.resolve(node)));
    }

    private Administrator start(PasswordFiles files, String given, boolean alone) {
        AuditTrail audit = new AuditTrail(files.folder(), 1 << 20);
        Administrator administrator = new Administrator(store, files, given, alone, audit);
        running.addAll(List.of(administrator, audit));
        administrator.start();
        return administrator;
    }

    private static void awaitSettled(Administrator administrator) {
        Awaitility.await().atMost(Duration.ofSeconds(90)).until(() -> {
            CompletableFuture<?> ready = administrator.readyFor("nacos");
            return ready.isDone() && !ready.isCompletedExceptionally();
        });
    }

    private void assertPassword(String password) {
        assertThat(Passwords.matches(password, store.accounts.user("nacos").passwordHash()))
                .isTrue();
    }
}
