package dev.muster.sql;

import static dev.muster.config.Samples.KEY;
import static dev.muster.config.Samples.OTHER;
import static dev.muster.config.Samples.publication;
import static dev.muster.config.Samples.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.muster.config.Capacity;
import dev.muster.config.ConfigRefusedException;
import dev.muster.config.ConfigStore;
import dev.muster.sql.testing.Engine;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AdoptedQuotaTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aQuotaThatNacosLeftBindsOnlyOnceItIsSetAgain() throws Exception {
        rig.on(Engine.MARIADB).createNacosSchema();
        rig.execute("INSERT INTO group_capacity (group_id, quota, max_size) VALUES ('', 1, 2)");
        ConfigStore store = rig.node("n").configs();

        store.publish(publication(KEY, "first")).join();
        store.publish(publication(OTHER, "second")).join();
        assertThat(text(store.get(OTHER))).isEqualTo("second");

        Capacity same = new Capacity(Capacity.Scope.EVERYTHING, 1, 2, 0, 0);
        store.setCapacity(same).join();
        store.reload().join();
        assertThat(store.index().capacity(same.scope())).isEqualTo(same);
        assertThatThrownBy(() -> store.publish(publication(KEY, "third")).join())
                .hasCauseInstanceOf(ConfigRefusedException.class);
    }
}
