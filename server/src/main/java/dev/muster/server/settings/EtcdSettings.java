package dev.muster.server.settings;

import java.io.IOException;

/**
 * The settings of the etcd port, checked.
 *
 * @param port zero if it is off
 */
public record EtcdSettings(int port) {
    static EtcdSettings from(Home home, Settings settings, PortSettings ports) throws IOException {
        return new EtcdSettings(settings.integer(EtcdSetting.PORT, 0, 65535, 0));
    }
}
