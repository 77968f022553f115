package dev.muster.nacos.wire;

import dev.muster.config.ConfigListeners;

/** One client listening to one config. Any thread may read it. */
public final class ConfigWatcher implements ConfigListeners.Listener {
    private static final int MD5_LENGTH = 32;

    /** Who listens. A long poll has an empty connection id. */
    public record Client(String ip, String tag, String app, String version, String connectionId) {}

    private final Client client;
    private final Wakeup wakeup;
    private volatile String md5 = "";

    public ConfigWatcher(Client client, Wakeup wakeup) {
        this.client = client;
        this.wakeup = wakeup;
    }

    public Client client() {
        return client;
    }

    /** Of the version that the client last said it holds; empty for none. */
    public String md5() {
        return md5;
    }

    public void holds(String latest) {
        md5 = latest.length() > MD5_LENGTH ? latest.substring(0, MD5_LENGTH) : latest;
    }

    @Override
    public String ip() {
        return client.ip();
    }

    @Override
    public String tag() {
        return client.tag();
    }

    @Override
    public void changed() {
        wakeup.changed();
    }
}
