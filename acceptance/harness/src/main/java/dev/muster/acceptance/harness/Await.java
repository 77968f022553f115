package dev.muster.acceptance.harness;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Waiting that a loaded machine does not upset. */
public final class Await {
    /** How long anything may take before a test gives up on it. */
    public static final Duration PATIENCE = Duration.ofSeconds(90);

    private Await() {}

    /** Repeats the assertion until it holds. An exception counts as "not yet": a server may be starting. */
    public static void eventually(ThrowingRunnable assertion) {
        patiently().untilAsserted(assertion);
    }

    /** Fails as soon as the assertion does not hold during the period. */
    public static void throughout(Duration period, Runnable assertion) throws InterruptedException {
        long end = System.nanoTime() + period.toNanos();
        do {
            Thread.sleep(200);
            assertion.run();
        } while (System.nanoTime() - end < 0);
    }

    static ConditionFactory patiently() {
        // Catching uncaught exceptions is JVM-wide, so it would blame one test for another's threads.
        return Awaitility.await()
                .dontCatchUncaughtExceptions()
                .ignoreExceptions()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .atMost(PATIENCE);
    }
}
