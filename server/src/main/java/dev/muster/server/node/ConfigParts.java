package dev.muster.server.node;

import dev.muster.access.accounts.AccountStore;
import dev.muster.config.ConfigListeners;
import dev.muster.config.ConfigStore;
import dev.muster.config.embedded.ConfigMachine;
import dev.muster.config.embedded.EmbeddedConfigStore;
import dev.muster.consensus.ClusterLink;
import dev.muster.consensus.LogNode;
import dev.muster.consensus.StateMachine;
import dev.muster.nacos.http.config.ListenerCensus;
import dev.muster.nacos.wire.ConfigBackend;
import dev.muster.server.settings.NodeSettings;
import dev.muster.sql.DatabaseOptions;
import dev.muster.sql.DatabaseStatus;
import dev.muster.sql.SqlStores;
import dev.muster.sql.peers.PeerStores;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Builds the config store that the settings ask for. */
final class ConfigParts {
    private static final Logger logger = LoggerFactory.getLogger(ConfigParts.class);

    private final Basics basics;
    private final Room.Share share;
    private final ConfigListeners listeners = new ConfigListeners();
    /** It runs beside a database too, since the log may hold configs from before. */
    private final ConfigMachine machine;

    private final @Nullable SqlStores database;
    /** A database has one of its own. */
    private final @Nullable PeerStores peers;

    ConfigParts(Basics basics) throws IOException {
        this.basics = basics;
        NodeSettings settings = basics.settings();
        DatabaseOptions options = settings.database().options();
        ClusterLink link = basics.link();
        share = basics.room().share(settings.configLimits().quotaBytes());
        machine = new ConfigMachine((options == null ? listeners : new ConfigListeners())::changed);
        database = options == null
                ? null
                : basics.own(SqlStores.of(
                        options,
                        new SqlStores.Host(
                                settings.data().resolve("database"), share, listeners, settings.self(), link)));
        peers = options != null || link == null
                ? null
                : new PeerStores(link.transport(), () -> PeerStores.Standing.EMBEDDED);
    }

    List<StateMachine<?>> machines() {
        return List.of(machine);
    }

    ConfigBackend start(LogNode log) throws IOException, InterruptedException {
        var embedded = new EmbeddedConfigStore(log, machine, basics.settings().configLimits(), share, share::freeBytes);
        basics.room().count(embedded::historyBytes);
        share.count(() -> embedded.usedBytes() + (database == null ? 0 : database.usedBytes()));
        ConfigStore store = embedded;
        if (peers != null) peers.refuseOtherKind();
        if (database != null) {
            database.start();
            int unserved = store.index().configs().size();
            store = database.configs();
            if (unserved > 0 && !store.isBehind() && store.index().configs().isEmpty()) {
                logger.warn(
                        "The database has no configs, and the {} of the embedded store are not served; `muster config migrate` moves them",
                        unserved);
            }
        }
        ConfigBackend backend = ConfigBackend.of(store, listeners);
        ListenerCensus.answerOn(basics.questions(), basics.vertx(), backend);
        return backend;
    }

    /** Empty unless the accounts are in a database. */
    Optional<AccountStore> accounts() {
        return Optional.ofNullable(database).map(SqlStores::accounts);
    }

    /** Null without a database. Any thread; never blocks. */
    @Nullable
    DatabaseStatus databaseStatus() {
        return database == null ? null : database.status();
    }
}
