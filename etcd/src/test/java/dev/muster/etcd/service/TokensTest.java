package dev.muster.etcd.service;

import static dev.muster.etcd.store.Commands.apply;
import static dev.muster.etcd.store.Commands.command;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.etcd.format.Stored;
import dev.muster.etcd.format.Stored.AccountChange;
import dev.muster.etcd.store.EtcdMachine;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class TokensTest {
    private final EtcdMachine machine = new EtcdMachine();
    private long nowMs = 1_000_000;

    private Tokens node() {
        return new Tokens(Duration.ofMinutes(5), () -> nowMs);
    }

    private String login(String name) throws IOException {
        apply(
                machine,
                command()
                        .setAccount(AccountChange.newBuilder()
                                .setAddUser(
                                        Stored.User.newBuilder().setName(name).setHash("hash"))));
        return node().issue(machine.state().accounts().user(name));
    }

    @Test
    void aTokenLastsOnANodeWhileItIsUsedThere() throws IOException {
        String token = login("a.b");
        Tokens used = node();
        for (int i = 0; i < 5; i++) {
            nowMs += 299_000;
            assertThat(used.read(token, machine.state().accounts()).getName()).isEqualTo("a.b");
        }
        assertThat(node().read(token, machine.state().accounts())).isNull();
        nowMs += 301_000;
        assertThat(used.read(token, machine.state().accounts())).isNull();
    }

    @Test
    void aTokenThatWasAlteredIsNone() throws IOException {
        String[] mine = login("app").split("\\.", -1);
        String[] other = login("root").split("\\.", -1);

        for (String token :
                List.of(other[0] + "." + mine[1] + "." + mine[2], mine[0] + ".1000001." + mine[2], "..", "%.1.x", "x"))
            assertThat(node().read(token, machine.state().accounts())).isNull();
    }
}
