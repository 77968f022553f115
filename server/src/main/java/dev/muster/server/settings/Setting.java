package dev.muster.server.settings;

import java.util.List;

/**
 * A setting that Muster reads, with the other names that Nacos or its container image has for it. A name in capitals is an
 * environment variable; each key can also be given as one, in capitals with underscores.
 */
public enum Setting {
    // A node, its cluster and its log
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
    CONFIG_HISTORY_BYTES("muster.config.history-bytes"),

    // The database
    DB_PLATFORM("spring.sql.init.platform", "spring.datasource.platform"),
    DB_COUNT("db.num", "MYSQL_DATABASE_NUM"),
    DB_URL_0("db.url.0", "db.url"),
    DB_URL_1("db.url.1"),
    DB_URL_2("db.url.2"),
    DB_URL_3("db.url.3"),
    DB_URL_4("db.url.4"),
    DB_USER_0("db.user.0", "db.user", "MYSQL_SERVICE_USER"),
    DB_USER_1("db.user.1"),
    DB_USER_2("db.user.2"),
    DB_USER_3("db.user.3"),
    DB_USER_4("db.user.4"),
    DB_PASSWORD_0("db.password.0", "db.password", "MYSQL_SERVICE_PASSWORD"),
    DB_PASSWORD_1("db.password.1"),
    DB_PASSWORD_2("db.password.2"),
    DB_PASSWORD_3("db.password.3"),
    DB_PASSWORD_4("db.password.4"),
    DB_HOST("MYSQL_SERVICE_HOST"),
    DB_PORT("MYSQL_SERVICE_PORT"),
    DB_NAME("MYSQL_SERVICE_DB_NAME"),
    DB_PARAMETERS("MYSQL_SERVICE_DB_PARAM"),
    DB_COMPARE_INTERVAL_MS("muster.database.compare-interval-ms"),
    DB_HISTORY_DAYS("nacos.config.retention.days"),
    DB_EMPTY_TENANT("nacos.config.namespace.compatible.mode"),
    DB_OLD_GRAY_TABLES("nacos.config.gray.compatible.model"),

    // Authentication
    AUTH_ENABLED("nacos.core.auth.enabled", "NACOS_AUTH_ENABLE"),
    SYSTEM("nacos.core.auth.system.type", "NACOS_AUTH_SYSTEM_TYPE"),
    TOKEN_KEY(
            "nacos.core.auth.plugin.nacos.token.secret.key",
            "nacos.core.auth.default.token.secret.key",
            "NACOS_AUTH_TOKEN"),
    TOKEN_SECONDS(
            "nacos.core.auth.plugin.nacos.token.expire.seconds",
            "nacos.core.auth.default.token.expire.seconds",
            "NACOS_AUTH_TOKEN_EXPIRE_SECONDS"),
    ADMIN_PASSWORD("muster.admin.password"),
    NACOS_TOKENS("muster.auth.accept-nacos-tokens"),
    PROXIES("muster.auth.proxies"),
    HOST_NAMES("muster.auth.host-names"),
    AUDIT_BYTES("muster.audit.bytes"),

    // The client and peer ports
    CONTEXT_PATH("nacos.server.contextPath", "server.servlet.contextPath"),
    GRPC("muster.nacos.grpc-port.enabled"),
    MAX_CONNECTIONS("muster.connections.max"),
    REBALANCE("muster.connections.rebalance"),
    TLS("nacos.remote.server.rpc.tls.enableTls"),
    TLS_CHAIN("nacos.remote.server.rpc.tls.certChainFile"),
    TLS_KEY("nacos.remote.server.rpc.tls.certPrivateKey"),
    TLS_PASSWORD("nacos.remote.server.rpc.tls.certPrivateKeyPassword"),
    TLS_MUTUAL("nacos.remote.server.rpc.tls.mutualAuthEnable"),
    TLS_AUTHORITIES("nacos.remote.server.rpc.tls.trustCollectionCertFile"),
    TLS_TRUST_ALL("nacos.remote.server.rpc.tls.trustAll"),
    TLS_OR_PLAIN("nacos.remote.server.rpc.tls.compatibility"),
    TLS_PROTOCOLS("nacos.remote.server.rpc.tls.protocols"),
    TLS_CIPHERS("nacos.remote.server.rpc.tls.ciphers"),
    TLS_MAIN_PORT("muster.tls.main-port"),
    PEER_TLS("nacos.remote.peer.rpc.tls.enableTls"),
    PEER_TLS_CHAIN("nacos.remote.peer.rpc.tls.certChainFile"),
    PEER_TLS_KEY("nacos.remote.peer.rpc.tls.certPrivateKey"),
    PEER_TLS_PASSWORD("nacos.remote.peer.rpc.tls.certPrivateKeyPassword"),
    PEER_TLS_AUTHORITIES("nacos.remote.peer.rpc.tls.trustCollectionCertFile"),
    PEER_TLS_PROTOCOLS("nacos.remote.peer.rpc.tls.protocols"),
    PEER_TLS_CIPHERS("nacos.remote.peer.rpc.tls.ciphers"),

    // The console
    CONSOLE_ENABLED("muster.console.enabled", "nacos.console.ui.enabled"),
    CONSOLE_PORT("nacos.console.port"),

    // etcd
    ETCD_PORT("muster.etcd.port"),
    ETCD_BIND("muster.etcd.bind"),
    ETCD_ADVERTISE_URLS("muster.etcd.advertise-urls"),
    ETCD_NAME("muster.etcd.name"),
    ETCD_OPEN("muster.etcd.open"),
    ETCD_ROOT_PASSWORD("muster.etcd.root-password"),
    ETCD_TOKEN_SECONDS("muster.etcd.token-ttl-seconds"),
    ETCD_TLS_CHAIN("muster.etcd.tls.cert-file"),
    ETCD_TLS_KEY("muster.etcd.tls.key-file"),
    ETCD_TLS_AUTHORITIES("muster.etcd.tls.trusted-ca-file"),
    ETCD_QUOTA_BYTES("muster.etcd.quota-bytes"),
    ETCD_COMPACTION_MODE("muster.etcd.auto-compaction-mode"),
    ETCD_COMPACTION_RETENTION("muster.etcd.auto-compaction-retention"),
    ETCD_PROGRESS_INTERVAL("muster.etcd.progress-notify-interval"),

    // ZooKeeper
    ZOOKEEPER_PORT("muster.zookeeper.port"),
    ZOOKEEPER_BIND("muster.zookeeper.bind"),
    ZOOKEEPER_SECURE_PORT("muster.zookeeper.secure-port"),
    ZOOKEEPER_TICK_MS("muster.zookeeper.tick-ms"),
    ZOOKEEPER_MIN_SESSION_TIMEOUT_MS("muster.zookeeper.min-session-timeout-ms"),
    ZOOKEEPER_MAX_SESSION_TIMEOUT_MS("muster.zookeeper.max-session-timeout-ms"),
    ZOOKEEPER_MAX_REQUEST_BYTES("muster.zookeeper.max-request-bytes"),
    ZOOKEEPER_MAX_CONNECTIONS_PER_ADDRESS("muster.zookeeper.max-connections-per-address"),
    ZOOKEEPER_QUOTA_BYTES("muster.zookeeper.quota-bytes"),
    ZOOKEEPER_ENFORCE_QUOTA("muster.zookeeper.enforce-quota"),
    ZOOKEEPER_SWEEP_INTERVAL_MS("muster.zookeeper.sweep-interval-ms"),
    ZOOKEEPER_FOUR_LETTER_WORDS("muster.zookeeper.four-letter-words"),
    ZOOKEEPER_AUTH("muster.zookeeper.auth"),
    ZOOKEEPER_JAAS_FILE("muster.zookeeper.jaas-file"),
    ZOOKEEPER_SUPER_DIGEST("muster.zookeeper.super-digest"),
    ZOOKEEPER_SUPER_USER("muster.zookeeper.super-user"),
    ZOOKEEPER_TLS_CERT_FILE("muster.zookeeper.tls.cert-file"),
    ZOOKEEPER_TLS_KEY_FILE("muster.zookeeper.tls.key-file"),
    ZOOKEEPER_TLS_KEY_PASSWORD("muster.zookeeper.tls.key-password"),
    ZOOKEEPER_TLS_TRUSTED_CA_FILE("muster.zookeeper.tls.trusted-ca-file"),
    ZOOKEEPER_TLS_CLIENT_AUTH("muster.zookeeper.tls.client-auth");

    @SuppressWarnings("ImmutableEnumChecker") // It cannot tell that the list is.
    private final List<String> names;

    Setting(String... names) {
        this.names = List.of(names);
    }

    /** The key and then its aliases; an earlier name beats a later one. */
    List<String> names() {
        return names;
    }

    public String key() {
        return names.get(0);
    }
}
