package dev.muster.server.settings;

/** The settings of the etcd port. */
public enum EtcdSetting implements Setting {
    PORT("muster.etcd.port");

    private final String spellings;

    EtcdSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
