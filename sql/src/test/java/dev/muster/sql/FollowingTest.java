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

import dev.muster.access.accounts.AccountChange;
import dev.muster.config.Attributes;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.config.Namespace;
import dev.muster.sql.testing.Engine;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Changes of which no notice tells. */
class FollowingTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource
    void anotherWritersChangesArriveWithoutAComparison(Engine engine) throws Exception {
        SqlStores node = rig.on(engine).node("n");
        SqlStores other = rig.tool();
        other.configs().publish(publication(KEY, "formal")).join();
        other.configs().publish(publication(KEY, "beta").as(BETA)).join();
        other.configs().createNamespace(new Namespace("dev", "Dev", "")).join();
        other.accounts().change(new AccountChange.CreateUser("ann", "hash")).join();

        eventually(() -> {
            assertThat(node.configs().index()).isEqualTo(other.configs().index());
            assertThat(node.accounts().accounts().user("ann")).isNotNull();
        });
        other.configs().remove(KEY, AUTHOR).join();
        eventually(
                () -> assertThat(node.configs().index().versions(KEY).isEmpty()).isTrue());
    }

    @ParameterizedTest
    @EnumSource
    void aChangeThatCommitsAfterALaterOneIsNotMissed(Engine engine) throws Exception {
        ConfigStore store = rig.on(engine).node("n").configs();
        try (Connection slow = rig.server.connect(rig.database);
                Statement statement = slow.createStatement()) {
            slow.setAutoCommit(false);
            statement.execute(Nacos.row("public", "app.yaml", "slow", "them"));
            statement.execute(Nacos.history("I", "public", "app.yaml", "slow"));
            rig.execute(Nacos.row("public", "other", "quick", "them"), Nacos.history("I", "public", "other", "quick"));
            eventually(() -> assertThat(text(store.get(OTHER))).isEqualTo("quick"));
            slow.commit();
        }
        eventually(() -> assertThat(text(store.get(KEY))).isEqualTo("slow"));
    }

    @ParameterizedTest
    @EnumSource
    void theComparisonFindsEditsThatLeaveNoOtherTrace(Engine engine) throws Exception {
        rig.compareInterval = Duration.ofMillis(100);
        ConfigStore store = rig.on(engine).node("n").configs();
        store.publish(publication(KEY, "one", new Attributes("text", "", "", "a", "", "", "", ""), ""))
                .join();
        store.publish(publication(KEY, "beta").as(BETA)).join();
        store.publish(publication(OTHER, "x")).join();

        rig.execute("UPDATE config_tags_relation SET tag_name = 'b'");
        eventually(() -> assertThat(store.get(KEY).attributes().tags()).isEqualTo("b"));
        rig.execute(
                "UPDATE config_info SET content = 'two'",
                "UPDATE config_info_gray SET gray_rule = 'not JSON'",
                "DELETE FROM config_info WHERE data_id = 'other'");
        eventually(() -> {
            assertThat(store.get(KEY, "127.0.0.3", "").md5()).isEqualTo(md5("two"));
            assertThat(store.get(OTHER)).isNull();
        });
        assertThat(store.publish(publication(KEY, "lost", PLAIN, md5("one"))).join())
                .isFalse();
    }

    @ParameterizedTest
    @EnumSource
    void oldHistoryGoesButForTheLastTenChangesOfAConfigThatExists(Engine engine) throws Exception {
        ConfigStore tool = rig.on(engine).tool().configs();
        ConfigKey young = new ConfigKey("dev", "G", "young");
        tool.publish(publication(OTHER, "gone")).join();
        tool.remove(OTHER, AUTHOR).join();
        for (int i = 0; i < 13; i++) tool.publish(publication(KEY, "v" + i)).join();
        rig.execute(
                "UPDATE his_config_info SET gmt_create = NOW() - INTERVAL '31' DAY, gmt_modified = NOW() - INTERVAL '31' DAY");
        for (int i = 0; i < 13; i++) tool.publish(publication(young, "v" + i)).join();

        ConfigStore store = rig.node("n").configs();

        eventually(() -> assertThat(story(store, OTHER)).isEmpty());
        assertThat(story(store, KEY)).hasSize(10).startsWith("UPDATE v11");
        assertThat(story(store, young)).hasSize(13);
    }

    @Test
    void configsMayNotOutgrowTheMemoryThatTheyHave() throws Exception {
        rig.quotaBytes = 3000;
        ConfigStore store = rig.on(Engine.POSTGRESQL).node("n").configs();
        store.publish(publication(KEY, "x".repeat(2000))).join();

        assertThatThrownBy(store.publish(publication(OTHER, "x".repeat(2000)))::join)
                .hasMessageContaining("quota-bytes");
        assertThatThrownBy(store.publish(publication(KEY, "\0"))::join).hasMessageContaining("NUL");
        store.publish(publication(KEY, "x")).join();
        assertThat(store.publish(publication(OTHER, "x".repeat(2000))).join()).isTrue();
    }
}
