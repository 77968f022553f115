package dev.muster.sql;

import static dev.muster.config.Samples.AUTHOR;
import static dev.muster.config.Samples.BETA;
import static dev.muster.config.Samples.KEY;
import static dev.muster.config.Samples.OTHER;
import static dev.muster.config.Samples.PLAIN;
import static dev.muster.config.Samples.md5;
import static dev.muster.config.Samples.publication;
import static dev.muster.config.Samples.story;
import static dev.muster.config.Samples.text;
import static dev.muster.sql.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.config.Attributes;
import dev.muster.config.Author;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigRefusedException;
import dev.muster.config.ConfigStore;
import dev.muster.config.Gray;
import dev.muster.sql.tables.Tables;
import dev.muster.sql.testing.Engine;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Sharing a database with the versions of Nacos. */
class NacosDatabaseTest {
    private static final String ROWS = "SELECT tenant_id, content, src_user FROM config_info ORDER BY tenant_id";
    private static final String HISTORY = "SELECT op_type, tenant_id, content FROM his_config_info ORDER BY nid";

    @RegisterExtension
    final Rig rig = new Rig();

    @BeforeEach
    void createTables() throws Exception {
        rig.on(Engine.MARIADB).createNacosSchema();
    }

    @Test
    void aDatabaseOfNacos2StaysUnderTheEmptyTenant() throws Exception {
        rig.execute(Nacos.row("", "app.yaml", "old", "them"));
        ConfigStore store = rig.node("n").configs();
        assertThat(text(store.get(KEY))).isEqualTo("old");

        store.publish(publication(KEY, "new", PLAIN, md5("old"))).join();

        assertThat(rig.query(ROWS)).containsExactly("|new|ops");
        assertThat(rig.query(HISTORY)).containsExactly("U||old");
    }

    @Test
    void aDatabaseOfNacos3GetsBothRowsAndEitherVersionHearsOfADeletion() throws Exception {
        rig.execute(Nacos.row("", "app.yaml", "old", "them"), Nacos.row("public", "app.yaml", "old", Nacos.MIRROR));
        ConfigStore store = rig.node("n").configs();
        long id = store.get(KEY).id();
        assertThat(store.get(KEY).author().user()).isEqualTo("them");

        store.publish(publication(KEY, "new")).join();
        assertThat(rig.query(ROWS)).containsExactly("|new|" + Nacos.MIRROR, "public|new|ops");
        assertThat(store.get(KEY).id()).isEqualTo(id);

        store.remove(KEY, AUTHOR).join();
        assertThat(rig.query(ROWS)).isEmpty();
        assertThat(rig.query(HISTORY)).containsExactly("U|public|old", "D|public|new", "D||new");
        assertThat(story(store, KEY)).containsExactly("DELETE new", "UPDATE old");
    }

    @Test
    void aWriteIsDatedSoThatALiveNacosFindsIt() throws Exception {
        ConfigStore store = rig.node("n").configs();
        String before = rig.query("SELECT NOW(3)").get(0);
        store.publish(publication(KEY, "x")).join();

        assertThat(rig.query("SELECT md5 FROM config_info WHERE gmt_modified >= '" + before + "'"))
                .containsExactly(md5("x"), md5("x"));
    }

    @Test
    void theWritesOfEitherVersionOfALiveNacosAreFollowed() throws Exception {
        ConfigStore store = rig.node("n").configs();
        store.publish(publication(KEY, "ours")).join();

        rig.execute(Nacos.update("", "by 2", "them"), Nacos.history("U", "", "app.yaml", "ours"));
        eventually(() -> assertThat(text(store.get(KEY))).isEqualTo("by 2"));
        rig.execute(
                Nacos.update("", "by 3", Nacos.MIRROR),
                Nacos.update("public", "by 3", "them"),
                Nacos.history("U", "public", "app.yaml", "ours"));
        eventually(() -> assertThat(text(store.get(KEY))).isEqualTo("by 3"));

        rig.execute("DELETE FROM config_info WHERE tenant_id = ''", Nacos.history("D", "", "app.yaml", "by 3"));
        eventually(() -> assertThat(store.get(KEY)).isNull());
        assertThat(rig.query(ROWS)).isEmpty();
    }

    @Test
    void aConfigThatWasCreatedAgainIsNoLeftoverOfItsDeletion() throws Exception {
        rig.execute(
                Nacos.row("public", "other", "x", "them"),
                Nacos.row("", "other", "x", Nacos.MIRROR),
                Nacos.history("D", "public", "app.yaml", "same"),
                Nacos.row("", "app.yaml", "same", "them"),
                Nacos.history("I", "", "app.yaml", "same"));
        ConfigStore store = rig.node("n").configs();
        store.publish(publication(OTHER, "after the removal had its turn")).join();

        assertThat(text(store.get(KEY))).isEqualTo("same");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tenant_id IN ('', 'public')", "tenant_id = 'public'"})
    void rowsThatWerePutBackFromABackupAreNoLeftoverEither(String restored) throws Exception {
        SqlStores first = rig.node("n");
        first.configs().publish(publication(OTHER, "x")).join();
        first.configs().publish(publication(KEY, "precious")).join();
        rig.execute("CREATE TABLE backup AS SELECT * FROM config_info WHERE data_id = 'app.yaml'");
        first.configs().remove(KEY, AUTHOR).join();
        first.close();
        rig.execute("INSERT INTO config_info SELECT * FROM backup WHERE " + restored);

        ConfigStore store = rig.node("n").configs();
        store.publish(publication(OTHER, "after the removal had its turn")).join();
        assertThat(text(store.get(KEY))).isEqualTo("precious");
    }

    @Test
    void aSecondOriginalIsNotOverwrittenWithoutATrace() throws Exception {
        rig.execute(
                Nacos.row("", "other", "x", "them"),
                Nacos.row("", "app.yaml", "served", "them"),
                Nacos.row("public", "app.yaml", "stray", "them"));
        ConfigStore store = rig.node("n").configs();
        assertThat(text(store.get(KEY))).isEqualTo("served");

        store.remove(KEY, AUTHOR).join();

        assertThat(store.get(KEY)).isNull();
        assertThat(story(store, KEY)).containsExactly("DELETE served", "DELETE stray");
    }

    @Test
    void withCompatibilityOffTheEmptyTenantIsDead() throws Exception {
        rig.execute(Nacos.row("", "app.yaml", "stale", "them"), Nacos.row("public", "other", "x", Nacos.MIRROR));
        rig.compatibility = new Tables.Compatibility(false, true);
        ConfigStore store = rig.node("n").configs();
        assertThat(store.get(KEY)).isNull();
        assertThat(text(store.get(OTHER))).isEqualTo("x");

        store.publish(publication(KEY, "new")).join();

        assertThat(rig.query(ROWS)).contains("|stale|them", "public|new|ops");
    }

    @Test
    void variantsOfNacosBefore25AreInTheirOwnTables() throws Exception {
        rig.execute(Nacos.downgrade());
        ConfigStore store = rig.node("n").configs();
        store.publish(publication(KEY, "formal")).join();
        store.publish(publication(KEY, "beta").as(BETA)).join();
        store.publish(publication(KEY, "blue").as(Gray.tag("blue"))).join();

        assertThat(rig.query("SELECT tenant_id, beta_ips, content FROM config_info_beta"))
                .containsExactly("|127.0.0.21,127.0.0.3|beta");
        assertThat(rig.query("SELECT tag_id, content FROM config_info_tag")).containsExactly("blue|blue");
        assertThat(story(store, KEY)).containsExactly("CREATE formal");
        assertThat(text(store.get(KEY, "127.0.0.3", ""))).isEqualTo("beta");
        rig.execute("DELETE FROM config_info_beta");
        eventually(() -> assertThat(text(store.get(KEY, "127.0.0.3", "blue"))).isEqualTo("blue"));
        assertRefused(
                store.publish(publication(KEY, "x", new Attributes("text", "", "", "", "", "", "", "key"), "")),
                "no column encrypted_data_key");
    }

    @Test
    void anEmojiIsRefusedByThreeByteTablesUntilTheNamedStatementsHaveRun() throws Exception {
        rig.execute(
                "ALTER TABLE config_info CONVERT TO CHARACTER SET utf8mb3 COLLATE utf8mb3_bin",
                "ALTER TABLE his_config_info CONVERT TO CHARACTER SET utf8mb3 COLLATE utf8mb3_bin");
        ConfigStore store = rig.node("n").configs();
        store.publish(publication(KEY, "你好")).join();
        String configs = "ALTER TABLE config_info CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_bin";
        String history = configs.replace("config_info", "his_config_info");

        assertRefused(store.publish(publication(KEY, "😀")), "3-byte charset utf8", configs, history);
        rig.execute(configs);
        assertRefused(store.publish(publication(KEY, "😀")), history);
        assertThat(text(store.get(KEY))).isEqualTo("你好");
        rig.execute(history);
        store.publish(publication(KEY, "😀")).join();
        assertThat(text(store.get(KEY))).isEqualTo("😀");
    }

    @Test
    void aCollationThatIgnoresCaseNeverLetsOneConfigTouchAnother() throws Exception {
        rig.execute(
                "ALTER TABLE config_info CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci",
                "ALTER TABLE his_config_info CONVERT TO CHARACTER SET utf8mb4 COLLATE utf8mb4_general_ci");
        ConfigStore store = rig.node("n").configs();
        ConfigKey capital = new ConfigKey("public", "G", "App.yaml");
        store.publish(publication(capital, "first")).join();

        assertRefused(store.publish(publication(KEY, "second")), "letter case", "ALTER TABLE config_info CONVERT");
        store.remove(KEY, AUTHOR).join();

        assertThat(store.get(KEY)).isNull();
        assertThat(story(store, KEY)).isEmpty();
        assertThat(text(store.get(capital))).isEqualTo("first");
    }

    @Test
    void writesThatCannotBeStoredFailAloneAndNothingIsCutShort() throws Exception {
        rig.execute("ALTER TABLE config_info MODIFY c_use varchar(64) CHARACTER SET latin1");
        ConfigStore store = rig.node("n").configs();
        Attributes tooLong = new Attributes("text", "", "d".repeat(256) + " ", "", "", "", "", "");
        Attributes notLatin = new Attributes("text", "", "", "", "用", "", "", "");
        List<CompletableFuture<Boolean>> writes = IntStream.range(0, 30)
                .mapToObj(i -> store.publish(publication(
                        new ConfigKey("dev", "G", "d" + i), "x", i == 10 ? tooLong : i == 20 ? notLatin : PLAIN, "")))
                .toList();

        assertRefused(writes.get(10), "config_info.c_desc holds at most 256 characters");
        assertRefused(writes.get(20), "cannot hold a value", "utf8mb4");
        assertThat(writes.get(29).join()).isTrue();
        assertThat(store.index().configs()).hasSize(28);
        assertThat(rig.query("SELECT COUNT(*) FROM his_config_info")).containsExactly("28");
        int packet = Integer.parseInt(rig.query("SELECT @@max_allowed_packet").get(0));
        assertRefused(store.publish(publication(KEY, "x".repeat(packet))), "max_allowed_packet");
        assertRefused(store.remove(new ConfigKey("dev", "G", "d0"), new Author(Nacos.MIRROR, "")), "reserves");
    }

    private static void assertRefused(CompletableFuture<?> write, String... reasons) {
        assertThatThrownBy(write::join)
                .cause()
                .isInstanceOf(ConfigRefusedException.class)
                .hasMessageContainingAll(reasons);
    }
}
