package dev.muster.server.settings;

/** The settings of the ZooKeeper port. */
public enum ZooKeeperSetting implements Setting {
    PORT("muster.zookeeper.port"),
    BIND("muster.zookeeper.bind"),
    SECURE_PORT("muster.zookeeper.secure-port"),
    TICK_MS("muster.zookeeper.tick-ms"),
    MIN_SESSION_TIMEOUT_MS("muster.zookeeper.min-session-timeout-ms"),
    MAX_SESSION_TIMEOUT_MS("muster.zookeeper.max-session-timeout-ms"),
    MAX_REQUEST_BYTES("muster.zookeeper.max-request-bytes"),
    MAX_CONNECTIONS_PER_ADDRESS("muster.zookeeper.max-connections-per-address"),
    QUOTA_BYTES("muster.zookeeper.quota-bytes"),
    ENFORCE_QUOTA("muster.zookeeper.enforce-quota"),
    SWEEP_INTERVAL_MS("muster.zookeeper.sweep-interval-ms"),
    FOUR_LETTER_WORDS("muster.zookeeper.four-letter-words"),
    AUTH("muster.zookeeper.auth"),
    JAAS_FILE("muster.zookeeper.jaas-file"),
    SUPER_DIGEST("muster.zookeeper.super-digest"),
    SUPER_USER("muster.zookeeper.super-user"),
    TLS_CERT_FILE("muster.zookeeper.tls.cert-file"),
    TLS_KEY_FILE("muster.zookeeper.tls.key-file"),
    TLS_KEY_PASSWORD("muster.zookeeper.tls.key-password"),
    TLS_TRUSTED_CA_FILE("muster.zookeeper.tls.trusted-ca-file"),
    TLS_CLIENT_AUTH("muster.zookeeper.tls.client-auth");

    private final String spellings;

    ZooKeeperSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
