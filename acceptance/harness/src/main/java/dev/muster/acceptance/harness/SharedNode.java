package dev.muster.acceptance.harness;

import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.jupiter.api.extension.TestWatcher;

/**
 * Resolves a {@link Node} parameter to the one server that a module's tests share. They must leave it running, and
 * use service and config names of their own.
 */
public final class SharedNode implements ParameterResolver, TestWatcher {
    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == Node.class;
    }

    @Override
    public Node resolveParameter(ParameterContext parameter, ExtensionContext context) {
        Node node = shared(context).node();
        node.awaitReady();
        return node;
    }

    @Override
    public void testFailed(ExtensionContext context, @Nullable Throwable cause) {
        shared(context).sandbox().testFailed(context, cause);
    }

    private static Shared shared(ExtensionContext context) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(Shared.class, key -> launch(context.getRoot()), Shared.class);
    }

    private static Shared launch(ExtensionContext root) {
        try {
            var sandbox = Sandbox.asShipped();
            sandbox.beforeAll(root);
            // Java 17's default charset is ASCII in this locale, which shows up any code that relies on the default.
            Node node = sandbox.node().environment("LC_ALL", "C");
            node.launch();
            return new Shared(root, sandbox, node);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** JUnit closes it after the last test. */
    private record Shared(ExtensionContext root, Sandbox sandbox, Node node) implements AutoCloseable {
        @Override
        public void close() throws IOException {
            sandbox.afterAll(root);
        }
    }
}
