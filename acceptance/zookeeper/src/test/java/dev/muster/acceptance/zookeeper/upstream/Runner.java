package dev.muster.acceptance.zookeeper.upstream;

import static dev.muster.acceptance.harness.Await.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.acceptance.zookeeper.Clients;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZKUtil;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.ZooDefs.Ids;
import org.apache.zookeeper.ZooKeeper;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.FilterResult;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.EngineFilter;
import org.junit.platform.launcher.PostDiscoveryFilter;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/**
 * Runs a project's test classes, one test at a time and each on an emptied tree, and prints a line for each. Many of them
 * allow only a few seconds for a step, or race with themselves, so one that fails runs again after the others.
 */
public final class Runner implements TestExecutionListener {
    private static final int DELETES_PER_MULTI = 500;

    private final List<TestIdentifier> failed = new ArrayList<>();
    private final List<String> omitted;
    private final ZooKeeper janitor;
    private long startNanos;

    private Runner(String project) throws IOException {
        omitted = Listing.of(project).omitted();
        janitor = Clients.superUser(System.getProperty(Relay.TARGET_PROPERTY), Suites.superLogin(project));
    }

    /** The project, then its classes. */
    public static void main(String[] args) throws IOException, IllegalAccessException {
        List<String> classes = Stream.of(args).skip(1).toList();
        if (args[0].equals("zookeeper")) Insides.replace();
        var runner = new Runner(args[0]);
        runner.run(classes.stream().map(DiscoverySelectors::selectClass).toList());
        for (int tries = 1; tries < Suites.TRIES && !runner.failed.isEmpty(); tries++) {
            List<TestIdentifier> again = List.copyOf(runner.failed);
            runner.failed.clear();
            runner.run(again.stream()
                    .map(test -> DiscoverySelectors.selectUniqueId(test.getUniqueId()))
                    .toList());
        }
        // The tests leave threads behind.
        System.exit(runner.failed.isEmpty() ? 0 : 1);
    }

    private void run(List<? extends DiscoverySelector> selectors) {
        PostDiscoveryFilter wanted = test -> FilterResult.includedIf(
                !omitted.contains(test.getSource().map(Runner::name).orElse("")));
        LauncherFactory.create()
                .execute(
                        LauncherDiscoveryRequestBuilder.request()
                                .selectors(selectors)
                                .filters(EngineFilter.includeEngines("junit-jupiter"), wanted)
                                .configurationParameter("junit.jupiter.execution.timeout.default", "5 m")
                                .build(),
                        this);
    }

    private static String name(Object source) {
        return source instanceof MethodSource method
                ? method.getJavaClass().getSimpleName() + "." + method.getMethodName()
                : source.toString();
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest()) eventually(this::emptyTree);
        startNanos = System.nanoTime();
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        boolean failure = result.getStatus() == TestExecutionResult.Status.FAILED;
        if (failure) failed.add(test);
        if (!failure && !test.isTest()) return;
        System.out.printf(
                "%s %s %d ms%n",
                result.getStatus(),
                test.getSource().map(Runner::name).orElse(test.getDisplayName()),
                (System.nanoTime() - startNanos) / 1_000_000);
        result.getThrowable().ifPresent(cause -> {
            System.out.println("    " + cause);
            Stream.of(cause.getStackTrace())
                    .filter(frame -> frame.getClassName().startsWith("org.apache."))
                    .limit(4)
                    .forEach(frame -> System.out.println("    at " + frame));
        });
    }

    private void emptyTree() throws KeeperException, InterruptedException {
        for (String parent : List.of("/zookeeper/quota/", "/")) {
            for (String child : janitor.getChildren(parent.replaceFirst("(?<=.)/$", ""), false)) {
                if ((parent + child).equals("/zookeeper")) continue;
                assertThat(ZKUtil.deleteRecursive(janitor, parent + child, DELETES_PER_MULTI))
                        .isTrue();
            }
        }
        janitor.setACL("/", Ids.OPEN_ACL_UNSAFE, -1);
        janitor.setData("/", new byte[0], -1);
        // Curator would follow the addresses that an earlier test has left there.
        janitor.setData(ZooDefs.CONFIG_NODE, new byte[0], -1);
    }
}
