package dev.muster.bench.nacos;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * A side whose configs are in MariaDB, in the tables that its distribution ships. The settings are those of the example
 * in Nacos's application.properties; they also overrule the embedded storage that {@link NacosSide} asks for.
 */
record OnMariaDb(Side product, Path distribution, MariaDbs databases) implements Side {
    private static final String URL_PARAMETERS = "?characterEncoding=utf8&connectTimeout=1000&socketTimeout=3000"
            + "&autoReconnect=true&useUnicode=true&useSSL=false&serverTimezone=UTC";

    @Override
    public String name() {
        return product.name();
    }

    @Override
    public ProcessBuilder install(Node node, List<Node> all) throws IOException {
        if (node.equals(all.get(0))) {
            databases.create(node, distribution.resolve("conf/mysql-schema.sql"));
        }
        ProcessBuilder command = product.install(node, all);
        Files.write(
                node.home().resolve("conf/application.properties"),
                databases.settings(all.get(0), URL_PARAMETERS),
                APPEND);
        return command;
    }

    /** A node that was frozen may have to connect to its database again. */
    @Override
    public void checkServing(List<Node> all) throws IOException {
        product.checkServing(all);
        for (Node node : all) {
            NacosHttp.call(node, "POST", "/nacos/v1/cs/configs?dataId=serving&content=yes&group=" + Fixtures.GROUP);
        }
    }
}
