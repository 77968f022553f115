package dev.muster.bench.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A program that is started with a zoo.cfg. Both sides get the same file, and the JVM's default heap. */
record ZooCfgSide(String name, List<String> program) implements Side {
    private static final String LEADING = "Mode: leader";

    /** The election port carries no request. */
    static List<Integer> peerPorts(Node node) {
        return List.of(node.port() + 1);
    }

    static boolean leads(Node node) throws IOException {
        return report(node).contains(LEADING);
    }

    @Override
    public ProcessBuilder install(Node node, List<Node> all) throws IOException {
        Path data = Files.createDirectories(node.home().resolve("store"));
        List<String> lines = new ArrayList<>(List.of(
                "dataDir=" + data,
                "clientPortAddress=" + Node.HOST,
                "clientPort=" + node.port(),
                "admin.enableServer=false",
                "maxClientCnxns=0",
                "tickTime=2000",
                // High enough to outlast the other side's turn. A killed leader is noticed by its closed connections.
                "initLimit=1000",
                "syncLimit=1000"));
        if (all.size() > 1) {
            Files.writeString(data.resolve("myid"), Integer.toString(all.indexOf(node) + 1));
            for (Node each : all)
                lines.add("server.%d=%s:%d:%d"
                        .formatted(all.indexOf(each) + 1, Node.HOST, each.port() + 1, each.port() + 2));
        }
        List<String> command = new ArrayList<>(program);
        command.add(Files.write(node.home().resolve("conf/zoo.cfg"), lines).toString());
        var builder = new ProcessBuilder(command);
        builder.environment().put("MUSTER_PEER_SECRET", "what the nodes of this ensemble share");
        return builder;
    }

    /** Neither side names its mode while it has no leader. A leader may take a second to learn that it is deposed. */
    @Override
    public void checkServing(List<Node> all) throws IOException {
        int leaders = 0;
        for (Node node : all) {
            String report = report(node);
            if (!report.contains("Mode: ")) throw new IOException(node.address() + " says " + report);
            if (report.contains(LEADING)) leaders++;
        }
        if (leaders > 1) throw new IOException(leaders + " nodes say that they lead");
    }

    private static String report(Node node) throws IOException {
        try (var socket = new Socket(InetAddress.getLoopbackAddress(), node.port())) {
            socket.setSoTimeout(1000);
            socket.getOutputStream().write("srvr".getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
