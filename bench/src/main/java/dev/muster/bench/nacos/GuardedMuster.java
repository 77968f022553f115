package dev.muster.bench.nacos;

import static java.nio.file.StandardOpenOption.APPEND;

import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Shell;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Properties;

/** Muster with clients that must log in, and that may have to use TLS for their gRPC calls. */
record GuardedMuster(Side open, boolean tls) implements Side {
    private static final String USER = "application";

    @Override
    public String name() {
        return tls ? "With a login and TLS" : "With a login";
    }

    @Override
    public ProcessBuilder install(Node node, List<Node> all) throws IOException {
        ProcessBuilder command = open.install(node, all);
        Path conf = node.home().resolve("conf");
        Path properties = conf.resolve("application.properties");
        Files.write(properties, List.of("nacos.core.auth.enabled=true"), APPEND);
        if (!tls) return command;
        Files.write(
                properties,
                List.of(
                        "muster.tls.main-port=false",
                        "nacos.remote.server.rpc.tls.enableTls=true",
                        "nacos.remote.server.rpc.tls.certChainFile=server.pem",
                        "nacos.remote.server.rpc.tls.certPrivateKey=server.key"),
                APPEND);
        Shell.run(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "rsa:2048",
                "-nodes",
                "-subj",
                "/CN=bench",
                "-addext",
                "subjectAltName=IP:" + Node.HOST,
                "-out",
                conf.resolve("server.pem").toString(),
                "-keyout",
                conf.resolve("server.key").toString());
        return command;
    }

    /** The load runs as a user with patterns for rights, since an administrator's requests skip that check. */
    @Override
    public void checkServing(List<Node> all) throws IOException {
        open.checkServing(all);
        Node node = all.get(0);
        if (NacosHttp.call(node, "GET", "/nacos/v3/auth/user/search?username=" + USER)
                .contains(USER)) return;
        NacosHttp.call(node, "POST", "/nacos/v3/auth/user?username=" + USER + "&password=" + NacosHttp.PASSWORD);
        NacosHttp.call(node, "POST", "/nacos/v3/auth/role?username=" + USER + "&role=" + USER);
        for (String resource : List.of("other:*:*", "public:DEFAULT_*:naming/*", "public:DEFAULT_*:config/read-*"))
            NacosHttp.call(node, "POST", "/nacos/v3/auth/permission?action=rw&role=" + USER + "&resource=" + resource);
    }

    void configure(Properties client, Node node) {
        client.setProperty("username", USER);
        client.setProperty("password", NacosHttp.PASSWORD);
        if (!tls) return;
        client.setProperty("nacos.remote.client.rpc.tls.enable", "true");
        client.setProperty("nacos.remote.client.rpc.tls.trustAll", "false");
        client.setProperty(
                "nacos.remote.client.rpc.tls.trustCollectionChainPath",
                "file:" + node.home().resolve("conf/server.pem"));
    }
}
