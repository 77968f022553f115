package dev.muster.bench.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.muster.bench.servers.Node;
import dev.muster.bench.servers.Shell;
import dev.muster.bench.servers.Side;
import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.net.URI;
import java.net.URLConnection;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** A program that is started with etcd's flags. Both sides get the same, and keep every other default. */
record EtcdSide(String name, List<String> program) implements Side {
    private static final int ANSWER_MS = 5000;

    static List<Integer> peerPorts(Node node) {
        return List.of(node.port() + 1);
    }

    @Override
    public void checkPresent() throws IOException {
        if (Shell.run("sh", "-c", "command -v \"$0\" || true", program.get(0)).isBlank())
            throw new IllegalArgumentException("These rows need " + program.get(0) + " on the PATH.");
    }

    @Override
    public ProcessBuilder install(Node node, List<Node> all) {
        List<String> command = new ArrayList<>(program);
        command.addAll(List.of(
                "--name=n" + node.port(),
                "--data-dir=" + node.home().resolve("store"),
                "--listen-client-urls=http://" + node.address(),
                "--advertise-client-urls=http://" + node.address(),
                "--listen-peer-urls=" + peerUrl(node),
                "--initial-advertise-peer-urls=" + peerUrl(node),
                "--initial-cluster="
                        + all.stream()
                                .map(each -> "n" + each.port() + "=" + peerUrl(each))
                                .collect(Collectors.joining(","))));
        var builder = new ProcessBuilder(command);
        if (all.size() > 1) builder.environment().put("MUSTER_PEER_SECRET", "the secret of the benchmark's nodes");
        return builder;
    }

    /** Both answer "true" only with a leader. */
    @Override
    public void checkServing(List<Node> all) throws IOException {
        for (Node node : all) {
            URLConnection call =
                    URI.create("http://" + node.address() + "/health").toURL().openConnection(Proxy.NO_PROXY);
            call.setReadTimeout(ANSWER_MS);
            try (InputStream in = call.getInputStream()) {
                String health = new String(in.readAllBytes(), UTF_8);
                if (!health.contains("\"true\"")) throw new IOException(node.address() + " says " + health);
            }
        }
    }

    private static String peerUrl(Node node) {
        return "http://" + Node.HOST + ":" + peerPorts(node).get(0);
    }
}
