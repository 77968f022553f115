package dev.muster.server.cli;

import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.PeerSecret;
import dev.muster.server.settings.Addresses;
import dev.muster.server.settings.Setting;
import dev.muster.server.settings.SettingException;
import dev.muster.server.settings.Settings;
import dev.muster.server.znodes.JuteClient;
import dev.muster.server.znodes.ZnodeCopier;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muster import zookeeper}. */
@Command(
        name = "zookeeper",
        description = "Copy the znodes of a running ZooKeeper, with their ACLs, versions and sequence counters, into a"
                + " Muster that no client has written znodes to. It only reads there, and can be run again."
                + " Exits with 1 if anything differs afterwards.")
final class ImportZooKeeperCommand implements Callable<Integer> {
    private static final String PASSWORD_VARIABLE = "ZOOKEEPER_PASSWORD";

    @Mixin
    HomeOptions options = new HomeOptions();

    @Mixin
    Output output = new Output();

    @Option(
            names = "--to",
            paramLabel = "HOST:PORT",
            description = "A Muster node's ZooKeeper port. Default: the one in this home's settings.")
    @Nullable
    String to;

    @Option(
            names = "--from-user",
            paramLabel = "NAME",
            description = "A digest user who may read everything, with the password in " + PASSWORD_VARIABLE
                    + " or from a prompt.")
    @Nullable
    String user;

    @Parameters(
            paramLabel = "CONNECT_STRING",
            description = "Such as zk1:2181,zk2:2181. With a path at its end, only that subtree is copied.")
    String connectString = "";

    @Override
    public Integer call() throws IOException {
        Settings settings = options.settings();
        PeerSecret secret = options.secret()
                .orElseThrow(() -> new SettingException(
                        "this command needs the peer secret: set MUSTER_PEER_SECRET, or give it the node's --home"));
        String address = to != null ? to : local(settings);
        // Asked first, since a session would expire while the prompt waits.
        String password = user == null ? "" : password(user);
        String[] hostsAndPath =
                connectString.strip().replaceFirst("(?i)^(zk|zookeeper)://", "").split("(?=/)", 2);
        String subtree = hostsAndPath.length == 1 ? "" : hostsAndPath[1].replaceFirst("/+$", "");
        try (JuteClient source = JuteClient.open(hostsAndPath[0]);
                JuteClient target = JuteClient.open(address)) {
            if (user != null) source.logIn(user, password);
            target.prove(secret);
            ZnodeCopier.Result result = new ZnodeCopier(source, target, subtree, System.err::println).run();
            output.print(
                    Map.of(
                            "copied", result.copied(),
                            "ephemeral", result.ephemeral(),
                            "differences", result.differences(),
                            "examples", result.examples()),
                    () -> describe(result));
            return result.differences() == 0 ? 0 : 1;
        }
    }

    private static String local(Settings settings) {
        int port = settings.integer(Setting.ZOOKEEPER_PORT, 0, 65_535, 0);
        if (port == 0) throw new SettingException("name Muster's ZooKeeper port with --to HOST:PORT");
        return NodeAddress.join(Addresses.local(settings).host(), port);
    }

    private static String password(String name) {
        return Login.variable(PASSWORD_VARIABLE)
                .orElseGet(() -> Login.prompt(name + " at ZooKeeper", PASSWORD_VARIABLE));
    }

    private static List<String> describe(ZnodeCopier.Result result) {
        List<String> lines = new ArrayList<>(result.examples());
        lines.add("Copied %d znodes, and left out %d ephemeral ones.".formatted(result.copied(), result.ephemeral()));
        lines.add("Container and TTL znodes, which ZooKeeper shows as persistent, are persistent here.");
        lines.add(
                result.differences() == 0
                        ? "The comparison found no difference."
                        : result.differences() + " znodes differ. Stop what writes to ZooKeeper, and import again.");
        return lines;
    }
}
