package dev.muster.server.settings;

/** The settings of the etcd port. */
public enum EtcdSetting implements Setting {
    PORT("muster.etcd.port"),
    BIND("muster.etcd.bind"),
    ADVERTISE_URLS("muster.etcd.advertise-urls"),
    NAME("muster.etcd.name"),
    OPEN("muster.etcd.open"),
    ROOT_PASSWORD("muster.etcd.root-password"),
    TOKEN_SECONDS("muster.etcd.token-ttl-seconds"),
    TLS_CHAIN("muster.etcd.tls.cert-file"),
    TLS_KEY("muster.etcd.tls.key-file"),
    TLS_AUTHORITIES("muster.etcd.tls.trusted-ca-file"),
    QUOTA_BYTES("muster.etcd.quota-bytes"),
    COMPACTION_MODE("muster.etcd.auto-compaction-mode"),
    COMPACTION_RETENTION("muster.etcd.auto-compaction-retention"),
    PROGRESS_INTERVAL("muster.etcd.progress-notify-interval");

    private final String spellings;

    EtcdSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
