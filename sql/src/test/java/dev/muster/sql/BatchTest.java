package dev.muster.sql;

import static dev.muster.config.Samples.history;
import static dev.muster.config.Samples.publication;
import static dev.muster.config.Samples.story;
import static dev.muster.config.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.config.ClashPolicy;
import dev.muster.config.ConfigKey;
import dev.muster.config.ConfigStore;
import dev.muster.sql.testing.Engine;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Writes that share a transaction share its statements too. */
class BatchTest {
    private static final List<ConfigKey> KEYS = IntStream.range(0, 20)
            .mapToObj(i -> new ConfigKey("dev", "G", "d" + i))
            .toList();

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @EnumSource
    void eachRowGetsItsOwnValuesAndTheHistoryKeepsItsOrder(Engine engine) throws Exception {
        ConfigStore store = rig.on(engine).node("n").configs();
        IntFunction<String> later = i -> i + "'?\\你😀".repeat(i == 3 ? 5000 : 60 * i);
        publishAll(store, i -> "0" + i);
        publishAll(store, later);

        for (int i = 0; i < KEYS.size(); i++) {
            ConfigKey key = KEYS.get(i);
            assertThat(text(store.get(key))).isEqualTo(later.apply(i));
            assertThat(story(store, key)).containsExactly("UPDATE 0" + i, "CREATE 0" + i);
            assertThat(history(store, key))
                    .allMatch(change -> change.config().id() == store.get(key).id());
        }
        assertThat(rig.query("SELECT data_id FROM his_config_info WHERE op_type = 'U' ORDER BY nid"))
                .isEqualTo(KEYS.stream().map(ConfigKey::dataId).toList());
    }

    /** Only PostgreSQL has triggers that count statements. */
    @Test
    void eightRowsShareAStatement() throws Exception {
        ConfigStore store = rig.on(Engine.POSTGRESQL).node("n").configs();
        publishAll(store, i -> "one");
        rig.execute(
                "CREATE TABLE seen (what text)",
                "CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN INSERT INTO seen VALUES (TG_OP); RETURN NULL; END'",
                "CREATE TRIGGER noted AFTER UPDATE ON config_info EXECUTE FUNCTION note()",
                "CREATE TRIGGER noted AFTER INSERT ON his_config_info EXECUTE FUNCTION note()");
        publishAll(store, i -> "two");

        assertThat(rig.query("SELECT what, COUNT(*) FROM seen GROUP BY what")).containsOnly("UPDATE|3", "INSERT|3");
    }

    private static void publishAll(ConfigStore store, IntFunction<String> content) {
        store.publishAll(
                        IntStream.range(0, KEYS.size())
                                .mapToObj(i -> publication(KEYS.get(i), content.apply(i)))
                                .toList(),
                        ClashPolicy.OVERWRITE)
                .join();
    }
}
