package dev.muster.server.settings;

/** The settings of the ZooKeeper port. */
public enum ZooKeeperSetting implements Setting {
    PORT("muster.zookeeper.port");

    private final String spellings;

    ZooKeeperSetting(String... names) {
        spellings = String.join(" ", names);
    }

    @Override
    public String spellings() {
        return spellings;
    }
}
