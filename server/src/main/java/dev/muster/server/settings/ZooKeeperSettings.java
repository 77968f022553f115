package dev.muster.server.settings;

import java.io.IOException;

/**
 * The settings of the ZooKeeper port, checked.
 *
 * @param port zero if it is off
 */
public record ZooKeeperSettings(int port) {
    static ZooKeeperSettings from(Home home, Settings settings, PortSettings ports) throws IOException {
        return new ZooKeeperSettings(settings.integer(ZooKeeperSetting.PORT, 0, 65535, 0));
    }
}
