package dev.muster.server.settings;

import java.nio.file.Path;

/** The folder that holds one node's settings and data. */
public record Home(Path path) {
    public Home {
        path = path.toAbsolutePath().normalize();
    }

    public Path properties() {
        return path.resolve("conf/application.properties");
    }

    public Path clusterConf() {
        return path.resolve("conf/cluster.conf");
    }

    public Path data() {
        return path.resolve("data");
    }
}
