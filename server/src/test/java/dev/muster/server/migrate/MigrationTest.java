package dev.muster.server.migrate;

import static dev.muster.config.Samples.AUTHOR;
import static dev.muster.config.Samples.BETA;
import static dev.muster.config.Samples.KEY;
import static dev.muster.config.Samples.OTHER;
import static dev.muster.config.Samples.publication;
import static dev.muster.config.Samples.story;
import static dev.muster.config.Samples.text;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.access.accounts.AccountChange;
import dev.muster.access.accounts.AccountStore;
import dev.muster.access.accounts.Accounts;
import dev.muster.config.Capacity;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.config.Dossier;
import dev.muster.config.Item;
import dev.muster.config.Namespace;
import dev.muster.config.Samples;
import dev.muster.config.embedded.LoneNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MigrationTest {
    private static final Capacity QUOTA = new Capacity(Capacity.Scope.EVERYTHING, 5000, 0, 0, 0);

    private final End source = new End();
    private final End target = new End();
    private final List<String> said = new ArrayList<>();
    private final Migration migration = new Migration(source, target, said::add);

    /** An embedded store whose loads a test can spoil. */
    private static final class End implements Store {
        final ConfigStore configs = LoneNode.emptyStore(new ConfigListeners());
        Accounts accounts = Accounts.EMPTY;
        int loadsLeft = Integer.MAX_VALUE;
        UnaryOperator<List<Item>> spoil = items -> items;
        Supplier<CompletableFuture<?>> settled = () -> completedFuture(true);

        private final Store local = new LocalStore(
                configs,
                new AccountStore() {
                    @Override
                    public Accounts accounts() {
                        return accounts;
                    }

                    @Override
                    public CompletableFuture<?> change(AccountChange change) {
                        accounts = change.applyTo(accounts);
                        return completedFuture(true);
                    }
                },
                () -> settled.get());

        void publish(ConfigKey key, String content) {
            configs.publish(publication(key, content)).join();
        }

        void setAdministrator(String name, String hash) {
            accounts = new AccountChange.SetAdministrator(name, hash, false).applyTo(accounts);
        }

        @Override
        public void dump(Sink sink) throws IOException {
            local.dump(sink);
        }

        @Override
        public void load(List<Item> items) throws IOException {
            if (loadsLeft-- <= 0) throw new IOException("the line was cut");
            local.load(spoil.apply(items));
        }

        @Override
        public void removeNamespace(String id) throws IOException {
            local.removeNamespace(id);
        }

        @Override
        public Accounts accounts() throws IOException {
            return local.accounts();
        }

        @Override
        public void replaceAccounts(Accounts wanted) throws IOException {
            local.replaceAccounts(wanted);
        }
    }

    @BeforeEach
    void fillTheSource() {
        source.publish(KEY, "one");
        source.publish(KEY, "two");
        source.configs.publish(publication(KEY, "beta").as(BETA)).join();
        source.publish(OTHER, "gone");
        source.configs.remove(OTHER, AUTHOR).join();
        source.configs.createNamespace(new Namespace("dev", "Development", "")).join();
        source.configs.setCapacity(QUOTA).join();
        source.setAdministrator("nacos", "hash");
    }

    @Test
    void everythingIsCopiedAndARepeatWritesNothing() throws IOException {
        assertThatThrownBy(migration::compare).hasMessageContaining("Missing in the target:\n  capacity");
        assertThat(Samples.dump(target.configs)).isEmpty();

        migration.run(false);

        assertThat(said)
                .last()
                .isEqualTo("The source and the target are equal: 1 config, 1 gray variant, 1 namespace,"
                        + " 1 capacity, 1 user, 1 role binding, 5 history entries.");
        assertThat(target.configs
                        .index()
                        .versions(KEY)
                        .sameAs(source.configs.index().versions(KEY)))
                .isTrue();
        assertThat(story(target.configs, KEY)).isEqualTo(story(source.configs, KEY));
        assertThat(story(target.configs, OTHER)).containsExactly("DELETE gone", "CREATE gone");
        assertThat(target.accounts).isEqualTo(source.accounts);
        target.loadsLeft = 0;
        migration.run(false);
        migration.compare();
    }

    @Test
    void anInterruptedRunIsFinishedByTheSameCommandAlsoInsideALongHistory() throws IOException {
        for (int i = 0; i < 40; i++) source.publish(KEY, i + "x".repeat(1 << 20));
        for (int i = 0; i < 1200; i++) source.publish(new ConfigKey("dev", "G", "many-" + i), "v" + i);

        int interruptions = 0;
        for (boolean done = false; !done; ) {
            target.loadsLeft = 1;
            try {
                migration.run(false);
                done = true;
            } catch (IOException e) {
                assertThat(e).hasMessageContainingAll("the line was cut", "run the same command again");
                assertThat(++interruptions).isLessThan(20);
            }
        }

        assertThat(interruptions).isGreaterThan(3);
        assertThat(target.configs.index().configs()).hasSize(1201);
        assertThat(Samples.history(target.configs, KEY))
                .map(change -> change.mark())
                .isEqualTo(Samples.history(source.configs, KEY).stream()
                        .map(change -> change.mark())
                        .toList());
    }

    @Test
    void otherDataInTheTargetStopsEverythingUntilItMayBeReplaced() throws IOException {
        ConfigKey own = new ConfigKey("dev", "G", "own");
        target.publish(KEY, "another");
        target.publish(own, "only here");
        target.configs.createNamespace(new Namespace("test", "Test", "")).join();
        target.configs
                .setCapacity(new Capacity(new Capacity.Scope(Capacity.Kind.GROUP, "G"), 9, 0, 0, 0))
                .join();
        target.setAdministrator("nacos", "another hash");
        target.setAdministrator("root", "hash");
        List<Item> before = Samples.dump(target.configs);

        assertThatThrownBy(() -> migration.run(false)).hasMessage("""
                nothing was written, because the target holds other data.
                Different in the target, or deleted there:
                  config public/G/app.yaml
                  user nacos
                Only in the target:
                  capacity of group 'G'
                  config dev/G/own
                  namespace test
                  role binding ROLE_ADMIN of root
                  user root
                With --replace, the source's data takes its place.""");
        assertThat(Samples.dump(target.configs)).isEqualTo(before);

        migration.run(true);

        assertThat(text(target.configs.get(KEY))).isEqualTo("two");
        assertThat(target.configs.get(own)).isNull();
        assertThat(story(target.configs, own)).containsExactly("CREATE only here");
        assertThat(target.configs.index().namespaces()).containsOnlyKeys("dev");
        assertThat(target.accounts).isEqualTo(source.accounts);
    }

    @Test
    void aConfigThatWasDeletedInTheTargetIsNotBroughtBackUnasked() throws IOException {
        migration.run(false);
        target.publish(OTHER, "kept");
        source.publish(OTHER, "kept");
        target.configs.remove(KEY, AUTHOR).join();

        assertThatThrownBy(() -> migration.run(false))
                .hasMessageContaining("deleted there:\n  config public/G/app.yaml");
        assertThat(target.configs.get(KEY)).isNull();
    }

    @Test
    void anEmptySourceNeverEmptiesTheTarget() {
        assertThatThrownBy(() -> new Migration(target, source, said::add).run(true))
                .hasMessageContaining("is the direction right?");
        assertThat(text(source.configs.get(KEY))).isEqualTo("two");
    }

    @Test
    void aNewNodesAdministratorIsWaitedForOnEitherSide() throws IOException {
        Accounts late = source.accounts;
        source.accounts = Accounts.EMPTY;
        source.settled = () -> CompletableFuture.runAsync(() -> source.accounts = late);
        target.settled = () -> CompletableFuture.runAsync(() -> target.setAdministrator("nacos", "own"));

        assertThatThrownBy(() -> migration.run(false))
                .hasMessageContaining("Different in the target, or deleted there:\n  user nacos");
    }

    @Test
    void aSourceWithNoUserLeavesTheTargetItsAdministrator() throws IOException {
        source.accounts = Accounts.EMPTY;
        target.setAdministrator("nacos", "own");

        migration.run(true);

        assertThat(target.accounts.hasAdministrator()).isTrue();
    }

    @Test
    void theLastComparisonNoticesWhatTheTargetDidNotKeep() {
        target.spoil = items -> items.stream()
                .<Item>mapMulti((item, kept) -> {
                    if (item instanceof Dossier it)
                        kept.accept(new Dossier(it.versions().with("beta", null), List.of()));
                })
                .toList();

        assertThatThrownBy(() -> migration.run(false))
                .hasMessageContainingAll(
                        "DIFFER",
                        "gray variant beta of public/G/app.yaml",
                        "namespace dev",
                        "History entries",
                        "public/G/other");
    }
}
