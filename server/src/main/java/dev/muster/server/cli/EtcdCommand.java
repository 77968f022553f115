package dev.muster.server.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Unmatched;

/** {@code muster etcd}. */
@Command(
        name = "etcd",
        customSynopsis = "muster etcd [--set=KEY=VALUE]... [etcd's flags]",
        description = "Run a node in the foreground from etcd's flags or ETCD_* variables. A flag that Muster cannot"
                + " honour is refused by name; docs/etcd-migrating.md lists the others.",
        footer =
                "A cluster needs MUSTER_PEER_SECRET or peer certificates. A port beyond loopback needs MUSTER_ETCD_ROOT_PASSWORD,"
                        + " --trusted-ca-file or MUSTER_ETCD_OPEN=true.",
        preprocessor = EtcdCommand.SingleDashFlags.class)
public final class EtcdCommand implements Callable<Integer> {
    @Option(names = "--set", paramLabel = "KEY=VALUE", description = "One of Muster's settings; beats the flags.")
    Map<String, String> overrides = new LinkedHashMap<>();

    @Unmatched
    List<String> arguments = new ArrayList<>();

    /** Go takes a long flag after one dash too, so {@code -heartbeat-interval} is no call for help. */
    static final class SingleDashFlags implements IParameterPreprocessor {
        @Override
        @SuppressWarnings("JdkObsolete") // The stack is picocli's.
        public boolean preprocess(Stack<String> words, CommandSpec command, ArgSpec option, Map<String, Object> info) {
            words.replaceAll(word -> word.matches("-h[a-z].*") ? "-" + word : word);
            return false;
        }
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        var recipe = new EtcdRecipe(new EtcdFlags(arguments, System.getenv()));
        var server = new ServerCommand();
        server.options.path = recipe.home();
        server.options.flags.putAll(overrides);
        recipe.settings(server.options.settings()).forEach(server.options.flags::putIfAbsent);
        return server.call();
    }
}
