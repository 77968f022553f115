package dev.muster.access.accounts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.access.accounts.AccountChange.Bind;
import dev.muster.access.accounts.AccountChange.CreateUser;
import dev.muster.access.accounts.AccountChange.DeleteRole;
import dev.muster.access.accounts.AccountChange.DeleteUser;
import dev.muster.access.accounts.AccountChange.Grant;
import dev.muster.access.accounts.AccountChange.Load;
import dev.muster.access.accounts.AccountChange.Revoke;
import dev.muster.access.accounts.AccountChange.SetAdministrator;
import dev.muster.access.accounts.AccountChange.SetPassword;
import dev.muster.access.accounts.AccountChange.Unbind;
import dev.muster.access.accounts.Accounts.Binding;
import dev.muster.access.accounts.Accounts.Permission;
import dev.muster.access.accounts.Accounts.User;
import dev.muster.consensus.Stamp;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class AccountMachineTest {
    private static final Stamp STAMP = new Stamp(1, 1);

    @Provide
    Arbitrary<List<AccountChange>> changes() {
        return Combinators.combine(
                        Arbitraries.of("ann", "Ann", "bob", "用户"),
                        Arbitraries.of("dev", "DEV", "ops", "ROLE_ADMIN", "role_admin"),
                        Arbitraries.of("one", "two"),
                        Arbitraries.integers().between(0, 8))
                .as((user, role, text, kind) -> List.<AccountChange>of(
                                new CreateUser(user, text),
                                new SetPassword(user, text),
                                new DeleteUser(user),
                                new SetAdministrator(user, text, true),
                                new Bind(new Binding(user, role)),
                                new Unbind(new Binding(user, role)),
                                new DeleteRole(role),
                                new Grant(new Permission(role, text + ":*:*", "rw")),
                                new Revoke(new Permission(role, text + ":*:*", "rw")))
                        .get(kind))
                .list()
                .ofMaxSize(60);
    }

    @Property(tries = 200, seed = "12")
    void anyRunOfChangesKeepsTheRulesAndSurvivesASnapshot(@ForAll("changes") List<AccountChange> changes)
            throws IOException {
        AccountMachine machine = new AccountMachine();
        for (AccountChange change : changes) {
            Accounts before = machine.accounts();
            assertThat(AccountFormat.decode(AccountFormat.encode(change))).isEqualTo(change);
            boolean refused = machine.apply(AccountFormat.encode(change), STAMP).isPresent();
            Accounts after = machine.accounts();

            if (refused) assertThat(after).isSameAs(before);
            if (before.hasAdministrator()) assertThat(administrators(after)).isEqualTo(administrators(before));
            assertThat(after.bindings()).allMatch(binding -> after.user(binding.username()) != null);
            assertThat(after.user("ann") == null || after.user("Ann") == null).isTrue();
        }
        ByteArrayOutputStream image = new ByteArrayOutputStream();
        machine.capture().writeTo(image);
        AccountMachine restored = new AccountMachine();
        restored.restore(new ByteArrayInputStream(image.toByteArray()));
        assertThat(restored.accounts()).isEqualTo(machine.accounts());
    }

    @Test
    void aNewUserDoesNotInheritTheRolesThatNacosLeftBehind() {
        Accounts adopted = Accounts.of(List.of(), List.of(new Binding("ann", Accounts.ADMIN_ROLE)), List.of());

        assertThat(adopted.hasAdministrator()).isFalse();
        assertThat(new CreateUser("ann", "hash").applyTo(adopted).bindings()).isEmpty();
    }

    @Test
    void aDeletedRoleLeavesNoPermissionsForTheNextOfItsName() {
        Accounts accounts = Accounts.of(
                List.of(new User("ann", "hash", true)),
                List.of(new Binding("ann", "dev"), new Binding("ann", "dev2")),
                List.of(new Permission("dev", "a:*:*", "r"), new Permission("dev2", "b:*:*", "r")));

        Accounts after = new DeleteRole("dev").applyTo(accounts);

        assertThat(after.permissions()).containsExactly(new Permission("dev2", "b:*:*", "r"));
        assertThatThrownBy(() -> new Grant(new Permission("dev", "a:*:*", "r")).applyTo(after))
                .hasMessageContaining("no role 'dev'");
    }

    @Test
    void aLoadedDumpIsEqualToItsSource() throws IOException {
        Accounts source = Accounts.of(
                List.of(new User("off", "hash", false)),
                List.of(new Binding("gone", "dev")),
                List.of(new Permission("nobody's", "console/users", "w")));
        AccountMachine machine = new AccountMachine();
        machine.apply(AccountFormat.encode(new CreateUser("replaced", "hash")), STAMP);

        machine.apply(AccountFormat.encode(new Load(AccountFormat.parse(AccountFormat.dump(source)))), STAMP);

        assertThat(machine.accounts()).isEqualTo(source);
    }

    private static List<String> administrators(Accounts accounts) {
        return accounts.users().stream()
                .map(User::name)
                .filter(accounts::isAdministrator)
                .toList();
    }
}
