package dev.muster.etcd.store;

import static dev.muster.etcd.store.Commands.apply;
import static dev.muster.etcd.store.Commands.bytes;
import static dev.muster.etcd.store.Commands.command;
import static dev.muster.etcd.store.Commands.copy;
import static dev.muster.etcd.store.Commands.delete;
import static dev.muster.etcd.store.Commands.put;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.protobuf.ByteString;
import dev.muster.etcd.api.GrantPermissionRequest;
import dev.muster.etcd.api.GrantRoleRequest;
import dev.muster.etcd.api.Permission;
import dev.muster.etcd.api.RequestOp;
import dev.muster.etcd.api.TxnRequest;
import dev.muster.etcd.format.Stored;
import dev.muster.etcd.format.Stored.AccountChange;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class AccountsTest {
    private static final Stored.Caller NOBODY = Stored.Caller.getDefaultInstance();

    private final EtcdMachine machine = new EtcdMachine();

    private static Stored.Caller certified(String name) {
        return Stored.Caller.newBuilder().setName(name).build();
    }

    private static AccountChange.Builder change() {
        return AccountChange.newBuilder();
    }

    private static Permission permission(Permission.Type type, String key, String end) {
        return Permission.newBuilder()
                .setPermType(type)
                .setKey(bytes(key))
                .setRangeEnd(bytes(end))
                .build();
    }

    private void as(Stored.Caller caller, AccountChange.Builder change) throws IOException {
        apply(machine, command().setCaller(caller).setAccount(change));
    }

    private void addUser(String name, String role, Permission... permissions) throws IOException {
        as(NOBODY, change().setAddUser(Stored.User.newBuilder().setName(name).setHash("first")));
        if (permissions.length > 0) as(NOBODY, change().setAddRole(role));
        for (Permission given : permissions)
            as(
                    NOBODY,
                    change().setGrantPermission(GrantPermissionRequest.newBuilder()
                            .setName(role)
                            .setPerm(given)));
        as(
                NOBODY,
                change().setGrantRole(
                                GrantRoleRequest.newBuilder().setUser(name).setRole(role)));
    }

    private void enable() throws IOException {
        addUser("root", "root");
        as(NOBODY, change().setEnable(true));
    }

    private void assertDenied(Stored.Command.Builder command) {
        assertThatThrownBy(() -> apply(machine, command.setCaller(certified("app"))))
                .hasMessage("etcdserver: permission denied");
    }

    @Property(seed = "1", tries = 200)
    void aRangeIsCoveredExactlyIfEachOfItsKeysIs(@ForAll long seed) {
        Random random = new Random(seed);
        List<Permission> given = new ArrayList<>();
        boolean[] covered = new boolean[13];
        for (int i = random.nextInt(5); i > 0; i--) {
            int from = random.nextInt(12);
            int to = Math.min(13, from + 1 + random.nextInt(5));
            Permission.Type type = Permission.Type.forNumber(random.nextInt(3));
            given.add(permission(type, letter(from), letter(to)));
            if (type != Permission.Type.WRITE) Arrays.fill(covered, from, to, true);
        }
        Rights rights = new Rights(given, Permission.Type.READ);

        for (int from = 0; from < 13; from++) {
            assertThat(rights.covers(new Span(bytes(letter(from)), ByteString.EMPTY)))
                    .isEqualTo(covered[from]);
            boolean all = true;
            for (int to = from + 1; to <= 13; to++) {
                all &= covered[to - 1];
                assertThat(rights.covers(new Span(bytes(letter(from)), bytes(letter(to)))))
                        .isEqualTo(all);
            }
        }
    }

    /** The last stands for an open end. */
    private static String letter(int number) {
        return number == 13 ? "\0" : Character.toString('a' + number);
    }

    @Test
    void everyWayToTouchAKeyNeedsItsPermission() throws IOException {
        addUser("app", "writer", permission(Permission.Type.WRITE, "app/", "app0"));
        apply(machine, command().setGrant(Stored.Lease.newBuilder().setId(7)));
        apply(machine, put("secret", "1", 7));
        enable();
        apply(machine, put("app/a", "1", 0).setCaller(certified("app")));

        assertDenied(put("app0", "1", 0));
        assertDenied(delete("app/", "\0"));
        assertDenied(put("app/a", "1", 7));
        assertDenied(command().setRevoke(Stored.Revoke.newBuilder().setId(7)));
        assertDenied(command().setCompact(2));
        assertDenied(command().setAccount(change().setAddRole("mine")));
        Stored.Command.Builder withPrevious = put("app/a", "2", 0);
        withPrevious.getOperationBuilder().getRequestPutBuilder().setPrevKv(true);
        assertDenied(withPrevious);
        RequestOp.Builder untaken = RequestOp.newBuilder()
                .setRequestTxn(
                        TxnRequest.newBuilder().addFailure(delete("secret", "").getOperation()));
        assertDenied(command()
                .setOperation(RequestOp.newBuilder()
                        .setRequestTxn(TxnRequest.newBuilder().addSuccess(untaken))));
        assertThatThrownBy(() -> apply(copy(machine), put("app/a", "1", 0)))
                .hasMessage("etcdserver: user name is empty");
    }

    @Test
    void aWriteThatWasLoggedBehindANewPasswordIsRefused() throws IOException {
        enable();
        Stored.Caller loggedIn = certified("root").toBuilder()
                .setStamp(machine.state().accounts().user("root").getStamp())
                .build();
        as(
                loggedIn,
                change().setChangePassword(
                                Stored.User.newBuilder().setName("root").setHash("second")));

        assertThatThrownBy(() -> apply(machine, put("a", "1", 0).setCaller(loggedIn)))
                .hasMessage("etcdserver: invalid auth token");
    }

    @Test
    void aRootFromATrialOnLoopbackGivesWayToTheSetting() throws IOException {
        Stored.Caller local = Stored.Caller.newBuilder().setTrusted(true).build();
        as(local, change().setAddUser(Stored.User.newBuilder().setName("root").setHash("trial")));
        as(
                local,
                change().setGrantRole(
                                GrantRoleRequest.newBuilder().setUser("root").setRole("root")));
        as(local, change().setEnable(true));

        assertThat(machine.state()
                        .accounts()
                        .isOperator(local.toBuilder().setName("root").build()))
                .isTrue();
        assertThat(machine.state().accounts().isSetUp()).isFalse();
    }

    @Test
    void aRootThatAnybodyCouldHaveMadeIsNoOperator() throws IOException {
        assertThat(machine.state().accounts().isOperator(NOBODY)).isFalse();
        addUser("second", "root");
        enable();
        assertThat(machine.state().accounts().isOperator(certified("root"))).isFalse();

        Stored.Caller node = Stored.Caller.newBuilder().setNode(true).build();
        as(node, change().setSetUpRoot("from the settings"));
        as(node, change().setSetUpRoot("from another node"));

        Accounts accounts = copy(machine).state().accounts();
        assertThat(accounts.isOperator(certified("root"))).isTrue();
        assertThat(accounts.user("root").getHash()).isEqualTo("from the settings");
        assertThat(accounts.user("second").getRolesList()).isEmpty();
    }
}
