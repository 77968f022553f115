package dev.muster.fuzz;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.AppenderBase;
import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What holds for every input of every target: nothing is thrown, no error is logged, it ends, and it allocates in proportion
 * to its size. The servers catch what nobody expected and log it, so on any thread the log is where a crash shows.
 */
@Timeout(60)
public abstract class Target {
    private static final long FREE_BYTES = 8 << 20;
    private static final long BYTES_PER_INPUT_BYTE = 2 << 10;
    private static final int TRIES = 5;
    private static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    private static final Queue<ILoggingEvent> ERRORS = new ConcurrentLinkedQueue<>();

    @BeforeAll
    static void collectErrors() {
        LoggerContext logging = (LoggerContext) LoggerFactory.getILoggerFactory();
        logging.reset();
        var collector = new AppenderBase<ILoggingEvent>() {
            @Override
            protected void append(ILoggingEvent event) {
                ERRORS.add(event);
            }
        };
        collector.start();
        logging.getLogger(Logger.ROOT_LOGGER_NAME).setLevel(Level.ERROR);
        logging.getLogger(Logger.ROOT_LOGGER_NAME).addAppender(collector);
        ERRORS.clear();
    }

    /** The run must be repeatable: it is tried again if it allocates too much, since some thread may have been loading classes. */
    protected static void check(int inputBytes, Executable run) throws Throwable {
        long limit = FREE_BYTES + BYTES_PER_INPUT_BYTE * inputBytes;
        long bytes = allocatedBy(run);
        for (int tries = 1; bytes > limit && tries < TRIES; tries++) bytes = allocatedBy(run);
        if (bytes > limit) throw new AssertionError(inputBytes + " bytes of input allocated " + bytes);
    }

    private static long allocatedBy(Executable run) throws Throwable {
        long[] threads = THREADS.getAllThreadIds();
        long before = Arrays.stream(THREADS.getThreadAllocatedBytes(threads)).sum();
        try {
            run.execute();
        } finally {
            requireNoError();
        }
        return Arrays.stream(THREADS.getThreadAllocatedBytes(threads)).sum() - before;
    }

    private static void requireNoError() throws Throwable {
        ILoggingEvent first = ERRORS.poll();
        if (first == null) return;
        ERRORS.clear();
        throw first.getThrowableProxy() instanceof ThrowableProxy cause
                ? cause.getThrowable()
                : new AssertionError(first.getFormattedMessage());
    }
}
