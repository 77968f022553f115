package dev.muster.acceptance.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.harness.Node;
import dev.muster.acceptance.harness.Sandbox;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Map;
import org.apache.zookeeper.server.auth.DigestAuthenticationProvider;

/** Muster and the real ZooKeeper, set up alike: a tick of one second, a super user, TTL nodes and every four-letter word. */
public final class Servers {
    public static final int NO_SWEEP_MS = 24 * 3600 * 1000;
    public static final String SUPER_LOGIN = "super:test";

    private Servers() {}

    static String muster(Sandbox sandbox) throws IOException {
        return muster(sandbox, NO_SWEEP_MS, SUPER_LOGIN);
    }

    /** Starts one node, and returns its connect string. */
    public static String muster(Sandbox sandbox, int sweepMs, String superLogin) throws IOException {
        int port = sandbox.freePort();
        serve(sandbox.node(), port)
                .set("muster.zookeeper.sweep-interval-ms", sweepMs)
                .set("muster.zookeeper.super-digest", digest(superLogin))
                .start();
        return "127.0.0.1:" + port;
    }

    static Node serve(Node node, int port) {
        return node.set("muster.zookeeper.port", port)
                .set("muster.zookeeper.tick-ms", 1000)
                .set("muster.zookeeper.max-session-timeout-ms", 300_000)
                .set("muster.zookeeper.super-digest", digest(SUPER_LOGIN))
                .set("muster.zookeeper.four-letter-words", "*");
    }

    static String digest(String login) {
        try {
            return DigestAuthenticationProvider.generateDigest(login);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static String zooKeeper(Sandbox sandbox) throws IOException {
        return zooKeeper(sandbox, NO_SWEEP_MS, SUPER_LOGIN);
    }

    /** Starts a standalone ZooKeeper, and returns its connect string. */
    public static String zooKeeper(Sandbox sandbox, int sweepMs, String superLogin) throws IOException {
        int port = sandbox.freePort();
        Path folder = sandbox.folder("zookeeper");
        Path config = Files.write(
                folder.resolve("zoo.cfg"),
                List.of(
                        "dataDir=" + folder,
                        "clientPortAddress=127.0.0.1",
                        "clientPort=" + port,
                        "admin.enableServer=false",
                        "tickTime=1000",
                        "maxSessionTimeout=300000",
                        "maxClientCnxns=0",
                        "preAllocSize=1024",
                        "extendedTypesEnabled=true",
                        "enforceQuota=true",
                        "DigestAuthenticationProvider.superDigest=" + digest(superLogin),
                        "4lw.commands.whitelist=*"));
        String address = "127.0.0.1:" + port;
        Jvm.start(
                        sandbox,
                        Map.of("znode.container.checkIntervalMs", sweepMs),
                        "org.apache.zookeeper.server.ZooKeeperServerMain",
                        config.toString())
                .await(() -> assertThat(ask(address, "srvr")).contains("Mode:"));
        return address;
    }

    /** The answer to a four-letter word. */
    static String ask(String address, String word) throws IOException {
        try (Socket socket = dial(address)) {
            // A ZooKeeper that is starting may accept and never answer.
            socket.setSoTimeout(5000);
            socket.getOutputStream().write(word.getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }

    public static Socket dial(String address) throws IOException {
        String[] parts = address.split(":", 2);
        var socket = new Socket(InetAddress.getByName(parts[0]), Integer.parseInt(parts[1]));
        socket.setTcpNoDelay(true);
        return socket;
    }
}
