package dev.muster.sql;

import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.config.ConfigStoreContract;
import dev.muster.sql.testing.Engine;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.extension.RegisterExtension;

class SqlContractTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Nested
    class OnMariaDb extends ConfigStoreContract {
        @Override
        protected ConfigStore emptyStore(ConfigListeners listeners) throws Exception {
            rig.listeners = listeners;
            return rig.on(Engine.MARIADB).node("n").configs();
        }
    }

    @Nested
    class OnPostgreSql extends ConfigStoreContract {
        @Override
        protected ConfigStore emptyStore(ConfigListeners listeners) throws Exception {
            rig.listeners = listeners;
            return rig.on(Engine.POSTGRESQL).node("n").configs();
        }
    }

    /** Here the default namespace is under two tenants, and variants are in two tables. */
    @Nested
    class OnTheTablesOfAnUpgradedNacos extends ConfigStoreContract {
        @Override
        protected ConfigStore emptyStore(ConfigListeners listeners) throws Exception {
            rig.listeners = listeners;
            rig.on(Engine.MARIADB).createNacosSchema();
            rig.execute(Nacos.BETA_TABLE, Nacos.TAG_TABLE);
            return rig.node("n").configs();
        }
    }
}
