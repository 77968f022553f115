package dev.muster.server.settings;

/** The settings of a node, its cluster and its log. */
public enum NodeSetting implements Setting {
    MODE("muster.mode", "MODE"),
    BIND("muster.bind"),
    MAIN_PORT("nacos.server.main.port", "server.port", "NACOS_APPLICATION_PORT"),
    MEMBERS("nacos.member.list", "NACOS_SERVERS"),
    OWN_ADDRESS("nacos.inetutils.ip-address", "NACOS_SERVER_IP"),
    SECRET_KEY("nacos.core.auth.server.identity.key", "NACOS_AUTH_IDENTITY_KEY"),
    SECRET_VALUE("nacos.core.auth.server.identity.value", "NACOS_AUTH_IDENTITY_VALUE", "muster.peer.secret"),
    CONSENSUS("muster.consensus"),
    ELECTION_TIMEOUT_MS("muster.log.election-timeout-ms", "nacos.core.protocol.raft.data.election_timeout_ms"),
    SNAPSHOT_BYTES("muster.log.snapshot-bytes"),
    NAMING_QUOTA_BYTES("muster.naming.quota-bytes"),
    NAMING_MAX_INSTANCES("muster.naming.max-instances-per-client"),
    NAMING_OVERRIDE_EXPIRY("muster.naming.override-expiry-seconds"),
    CONFIG_QUOTA_BYTES("muster.config.quota-bytes"),
    CONFIG_HISTORY_BYTES("muster.config.history-bytes");

    private final String spellings;

    NodeSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
