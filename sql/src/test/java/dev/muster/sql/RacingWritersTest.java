package dev.muster.sql;

import static dev.muster.config.Samples.KEY;
import static dev.muster.config.Samples.OTHER;
import static dev.muster.config.Samples.PLAIN;
import static dev.muster.config.Samples.md5;
import static dev.muster.config.Samples.publication;
import static dev.muster.config.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.access.accounts.AccountChange;
import dev.muster.access.accounts.AccountException;
import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.Accounts;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.sql.testing.Engine;
import java.io.IOException;
import java.sql.Connection;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The database decides between writers that know nothing of each other. */
class RacingWritersTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource
    void noIncrementIsLostAndNoCreationFails(Engine engine) throws Exception {
        List<SqlStores> writers = openAtOnce(engine);
        List<CompletableFuture<?>> work = new ArrayList<>();
        for (SqlStores writer : writers) {
            for (int i = 0; i < 50; i++)
                work.add(writer.configs().publish(publication(new ConfigKey("dev", "G", "d" + i), "x")));
        }
        work.forEach(CompletableFuture::join);
        writers.get(0).configs().publish(publication(KEY, "0")).join();
        writers.stream()
                .map(writer ->
                        CompletableFuture.runAsync(() -> increment(writer.configs()), task -> new Thread(task).start()))
                .toList()
                .forEach(CompletableFuture::join);

        assertThat(rig.query("SELECT content FROM config_info WHERE tenant_id = 'public'"))
                .containsExactly("45");
        assertThat(rig.query("SELECT COUNT(*) FROM his_config_info WHERE op_type = 'I'"))
                .containsExactly("51");
    }

    @ParameterizedTest
    @EnumSource
    void oneOfSeveralFirstAdministratorsWinsAndAccountsAreNacossRows(Engine engine) throws Exception {
        List<SqlStores> writers = openAtOnce(engine);
        List<CompletableFuture<?>> attempts = new ArrayList<>();
        for (SqlStores writer : writers) {
            attempts.add(writer.accounts()
                    .change(new AccountChange.SetAdministrator("admin" + attempts.size(), "hash", true)));
        }
        assertThat(attempts.stream()
                        .filter(attempt -> attempt.handle((done, failure) -> failure == null)
                                .join()))
                .hasSize(1);

        AccountStore store = writers.get(0).accounts();
        Accounts.Permission permission = new Accounts.Permission("dev", "dev:*:*", "rw");
        store.change(new AccountChange.CreateUser("ann", "old")).join();
        store.change(new AccountChange.SetPassword("ann", "new")).join();
        store.change(new AccountChange.Bind(new Accounts.Binding("ann", "dev"))).join();
        store.change(new AccountChange.Grant(permission)).join();
        assertThat(
                        rig.query(
                                "SELECT username, password, role, resource, action FROM users NATURAL JOIN roles NATURAL JOIN permissions"))
                .containsExactly("ann|new|dev|dev:*:*|rw");
        assertThatThrownBy(store.change(new AccountChange.CreateUser("x".repeat(51), "hash"))::join)
                .cause()
                .isInstanceOf(AccountException.class)
                .hasMessageContaining("users.username");
        store.change(new AccountChange.DeleteRole("dev")).join();
        store.change(new AccountChange.DeleteUser("ann")).join();
        assertThat(store.accounts().users()).hasSize(1);
        assertThat(store.accounts().permissions()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void aRowThatSomebodyKeepsLockedFailsOnlyItsOwnWrite(Engine engine) throws Exception {
        ConfigStore store = rig.on(engine).node("n").configs();
        store.publish(publication(KEY, "x")).join();
        try (Connection holder = rig.server.connect(rig.database);
                Statement statement = holder.createStatement()) {
            holder.setTransactionIsolation(Connection.TRANSACTION_READ_COMMITTED);
            holder.setAutoCommit(false);
            statement.execute("UPDATE config_info SET content = 'held'");
            CompletableFuture<Boolean> blocked = store.publish(publication(KEY, "y"));

            assertThat(store.publish(publication(OTHER, "y")).join()).isTrue();
            assertThatThrownBy(blocked::join).hasMessageContaining("holds a lock");
        }
    }

    /** They also race to create the tables. */
    private List<SqlStores> openAtOnce(Engine engine) throws Exception {
        rig.on(engine);
        List<CompletableFuture<SqlStores>> opening = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            opening.add(new CompletableFuture<>());
            CompletableFuture<SqlStores> opened = opening.get(i);
            new Thread(() -> {
                        try {
                            opened.complete(SqlStores.openAlone(rig.options(), true));
                        } catch (IOException | RuntimeException e) {
                            opened.completeExceptionally(e);
                        }
                    })
                    .start();
        }
        return opening.stream().map(CompletableFuture::join).map(rig::own).toList();
    }

    private static void increment(ConfigStore store) {
        String seen = "0";
        for (int done = 0; done < 15; ) {
            String next = Integer.toString(Integer.parseInt(seen) + 1);
            if (store.publish(publication(KEY, next, PLAIN, md5(seen))).join()) done++;
            seen = text(store.index().configs().get(KEY));
        }
    }
}
