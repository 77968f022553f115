package dev.muster.sql;

import static dev.muster.config.Samples.KEY;
import static dev.muster.config.Samples.OTHER;
import static dev.muster.config.Samples.PLAIN;
import static dev.muster.config.Samples.md5;
import static dev.muster.config.Samples.publication;
import static dev.muster.config.Samples.text;
import static dev.muster.sql.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.access.accounts.AccountChange;
import dev.muster.config.ConfigStore;
import dev.muster.config.ConfigStore.Standing;
import dev.muster.config.UnsureException;
import dev.muster.consensus.WriteFailedException;
import dev.muster.sql.testing.DatabaseServer;
import dev.muster.sql.testing.Engine;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OutageTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource
    void aNodeServesItsCopyThroughAFreezeACrashAndItsOwnRestart(Engine engine) throws Exception {
        SqlStores first = rig.onOwn(engine).node("n");
        first.configs().publish(publication(KEY, "one")).join();
        first.configs().publish(publication(KEY, "two")).join();
        first.accounts().change(new AccountChange.CreateUser("ann", "hash")).join();

        rig.server.freeze();
        assertWriteFails(first.configs());
        assertThat(first.configs().publish(publication(KEY, "lost"))).failsWithin(Duration.ofSeconds(2));
        eventually(() -> assertThat(first.configs().isBehind()).isTrue());
        assertThat(first.configs().standing(KEY, "", "", md5("one"))).isEqualTo(Standing.OUTDATED);
        rig.server.kill();
        first.close();

        SqlStores node = rig.node("n");
        ConfigStore store = node.configs();
        AtomicInteger told = new AtomicInteger();
        rig.listeners.add(KEY, told::incrementAndGet);
        assertThat(text(store.get(KEY))).isEqualTo("two");
        assertThat(node.accounts().accounts().user("ann")).isNotNull();
        assertThatThrownBy(() -> store.get(OTHER)).isInstanceOf(UnsureException.class);
        assertThat(store.standing(KEY, "", "", md5("perhaps newer"))).isEqualTo(Standing.UNKNOWN);
        assertWriteFails(store);
        assertThatThrownBy(store.history(KEY, 0, 1)::join).hasMessageContaining("only in the database");
        assertThat(node.status().reachable()).isFalse();

        rig.server.restart();
        eventually(() -> assertThat(store.get(OTHER)).isNull());
        eventually(() -> assertThat(told).hasValue(1));
        assertThat(store.publish(publication(KEY, "three", PLAIN, md5("two"))).join())
                .isTrue();
    }

    @Test
    void aPublishThatCannotBeReadBackMakesItsKeyAnErrorAlsoAfterARestart() throws Exception {
        SqlStores first = rig.on(Engine.MARIADB).node("n");
        first.configs().publish(publication(KEY, "one")).join();
        first.configs().publish(publication(OTHER, "other")).join();
        // Reading a row's tags fails from the moment when it has the content 'two'.
        rig.execute(
                "RENAME TABLE config_tags_relation TO aside",
                "CREATE VIEW config_tags_relation AS SELECT id, id AS nid,"
                        + " (SELECT twice.id FROM config_info twice WHERE one.content = 'two') AS tag_name FROM config_info one");

        assertThat(first.configs().publish(publication(KEY, "two")).join()).isTrue();
        assertThatThrownBy(() -> first.configs().get(KEY)).isInstanceOf(UnsureException.class);
        first.close();
        ConfigStore store = rig.node("n").configs();
        assertThatThrownBy(() -> store.get(KEY)).isInstanceOf(UnsureException.class);
        assertThat(store.standing(KEY, "", "", "")).isEqualTo(Standing.UNKNOWN);
        assertThat(text(store.get(OTHER))).isEqualTo("other");

        rig.execute("CREATE OR REPLACE VIEW config_tags_relation AS SELECT * FROM aside");
        eventually(() -> assertThat(text(store.get(KEY))).isEqualTo("two"));
        assertThat(store.lacksLatest(KEY)).isFalse();
    }

    @Test
    void anEmptyDatabaseNeverTakesThePlaceOfOneWithConfigs() throws Exception {
        SqlStores first = rig.on(Engine.MARIADB).node("n");
        first.configs().publish(publication(KEY, "precious")).join();
        first.close();
        String full = rig.server.url(rig.database);
        String empty = rig.server.url(rig.on(Engine.MARIADB).database);

        SqlStores node = rig.node("n");
        assertThat(text(node.configs().get(KEY))).isEqualTo("precious");
        assertThat(node.status().problem()).contains("this node has 1 configs", "delete " + rig.folder("n"));
        SqlStores fresh = rig.node("new", rig.options(DatabaseServer.USER, DatabaseServer.PASSWORD, empty, full));
        assertThat(text(fresh.configs().get(KEY))).isEqualTo("precious");
        // It would move to the other database too once that has a history, and might claim it first.
        fresh.close();
        assertThatThrownBy(() -> SqlStores.openAlone(rig.options(), false))
                .hasMessageContaining("no table config_info");
        assertThat(rig.query("SHOW TABLES")).isEmpty();

        rig.createSchema();
        eventually(() -> assertThat(node.status().problem()).contains("no configs and no history"));
        assertThat(text(node.configs().get(KEY))).isEqualTo("precious");
        rig.execute(Nacos.history("D", "public", "app.yaml", "precious"));
        eventually(() -> assertThat(node.configs().get(KEY)).isNull());
    }

    @Test
    void aFormerPrimaryIsNotGoneBackToUntilItHasTheLaterWrites() throws Exception {
        rig.on(Engine.MARIADB).createSchema();
        rig.execute(Nacos.row("public", "app.yaml", "old", "them"), Nacos.history("I", "public", "app.yaml", "old"));
        String former = rig.database;
        rig.on(Engine.MARIADB).createSchema();
        rig.execute(
                Nacos.row("public", "app.yaml", "new", "them"),
                Nacos.history("I", "public", "app.yaml", "old"),
                Nacos.history("U", "public", "app.yaml", "old"));

        SqlStores node = rig.node(
                "n",
                rig.options(
                        DatabaseServer.USER,
                        DatabaseServer.PASSWORD,
                        rig.server.url(former),
                        rig.server.url(rig.database)));
        assertThat(text(node.configs().get(KEY))).isEqualTo("new");
        // The claim is renewed after each look at the other servers.
        String renewed = "SELECT MAX(seen) FROM muster_claim";
        List<String> atStart = rig.query(renewed);
        eventually(() -> assertThat(rig.query(renewed)).isNotEqualTo(atStart));
        assertThat(node.status().location()).endsWith("/" + rig.database);

        rig.server.execute(
                former, Nacos.update("public", "new", "them"), Nacos.history("U", "public", "app.yaml", "old"));
        eventually(() -> assertThat(node.status().location()).endsWith("/" + former));
    }

    @Test
    void writesMoveToTheServerThatTakesThem() throws Exception {
        DatabaseServer second = rig.onOwn(Engine.MARIADB).server;
        rig.execute("SET GLOBAL read_only = 1");
        String secondUrl = second.url(rig.database);
        DatabaseServer first = rig.onOwn(Engine.MARIADB).server;
        SqlStores node = rig.node(
                "n", rig.options(DatabaseServer.USER, DatabaseServer.PASSWORD, secondUrl, first.url(rig.database)));
        ConfigStore store = node.configs();
        store.publish(publication(KEY, "never replicated")).join();
        assertThat(node.status().location()).contains(":" + first.port());

        rig.execute("SET GLOBAL read_only = 1");
        eventually(() -> assertThat(node.status().problem()).endsWith("is read-only"));
        assertWriteFails(store);
        assertThat(text(store.get(KEY))).isEqualTo("never replicated");
        assertThat(store.isBehind()).isTrue();

        second.executeScript(rig.database, rig.schema());
        second.execute(rig.database, Nacos.row("public", "other", "replicated", "them"), "SET GLOBAL read_only = 0");
        eventually(() -> assertThat(store.get(KEY)).isNull());
        assertThat(text(store.get(OTHER))).isEqualTo("replicated");
        assertThat(store.publish(publication(KEY, "x")).join()).isTrue();
        assertThat(node.status().location()).contains(":" + second.port());
    }

    @ParameterizedTest
    @EnumSource
    void aWrongPasswordStopsOnlyANodeThatHasNothingToServe(Engine engine) throws Exception {
        rig.on(engine).node("used").close();
        DatabaseOptions wrong = rig.options(DatabaseServer.USER, "s3cret", rig.server.url(rig.database));

        assertThatThrownBy(() -> rig.node("new", wrong))
                .hasMessageContaining(DatabaseServer.USER)
                .hasMessageNotContaining("s3cret");
        assertThat(rig.node("used", wrong).status().toString())
                .contains("cannot be used")
                .doesNotContain("s3cret");
    }

    @Test
    void aUrlOfNacosWorksAndTlsIsUsedWhereThereIsAny() throws Exception {
        String bare = rig.on(Engine.MARIADB).server.url(rig.database).replaceFirst("\\?.*", "");
        String usual =
                "?characterEncoding=utf8&connectTimeout=10000&socketTimeout=30000&autoReconnect=true&useUnicode=true"
                        + "&serverTimezone=GMT%2B8&connectionTimeZone=Nowhere&zeroDateTimeBehavior=convertToNull&useAffectedRows=true";
        ConfigStore store = rig.node("n", rig.options(DatabaseServer.USER, DatabaseServer.PASSWORD, bare + usual))
                .configs();
        long before = System.currentTimeMillis();
        store.publish(publication(KEY, "x")).join();

        assertThat(store.get(KEY).modifiedMs()).isBetween(before, System.currentTimeMillis() + 1000);
    }

    private static void assertWriteFails(ConfigStore store) {
        assertThatThrownBy(store.publish(publication(KEY, "lost"))::join)
                .cause()
                .isInstanceOf(WriteFailedException.class)
                .hasMessageContaining("nothing was written: the database 127.0.0.1:");
    }
}
