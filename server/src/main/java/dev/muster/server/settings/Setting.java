package dev.muster.server.settings;

import java.util.List;

/**
 * Every setting that Muster reads, with the other names that Nacos or its container image has for it. A name in capitals
 * is an environment variable; each key can also be given as one, in capitals with underscores.
 */
public enum Setting {
    MODE("muster.mode", "MODE"),
    BIND("muster.bind"),
    MAIN_PORT("nacos.server.main.port", "server.port", "NACOS_APPLICATION_PORT"),
    CONTEXT_PATH("nacos.server.contextPath", "server.servlet.contextPath"),
    AUTH_ENABLED("nacos.core.auth.enabled", "NACOS_AUTH_ENABLE"),
    MEMBERS("nacos.member.list", "NACOS_SERVERS"),
    OWN_ADDRESS("nacos.inetutils.ip-address", "NACOS_SERVER_IP"),
    SECRET_KEY("nacos.core.auth.server.identity.key", "NACOS_AUTH_IDENTITY_KEY"),
    SECRET_VALUE("nacos.core.auth.server.identity.value", "NACOS_AUTH_IDENTITY_VALUE"),
    ELECTION_TIMEOUT_MS("muster.log.election-timeout-ms", "nacos.core.protocol.raft.data.election_timeout_ms"),
    DATABASE("spring.sql.init.platform", "spring.datasource.platform"),
    SNAPSHOT_BYTES("muster.log.snapshot-bytes"),
    NAMING_QUOTA_BYTES("muster.naming.quota-bytes"),
    CONFIG_QUOTA_BYTES("muster.config.quota-bytes"),
    CONFIG_HISTORY_BYTES("muster.config.history-bytes");

    private final String key;
    private final String aliases;

    Setting(String key, String... aliases) {
        this.key = key;
        this.aliases = String.join(" ", aliases);
    }

    public String key() {
        return key;
    }

    /** The key and then its aliases; an earlier name beats a later one. */
    public List<String> names() {
        return List.of((key + " " + aliases).strip().split(" ", -1));
    }
}
