package dev.muster.bench.measure;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;

/** Counts checked replies, from any thread, and prints the first failure's cause. */
public final class Tally {
    private final LongAdder successes = new LongAdder();
    private final AtomicLong failures = new AtomicLong();

    /** A call and the check of its reply. */
    @FunctionalInterface
    public interface Checked {
        boolean call() throws Exception;
    }

    public boolean count(Checked operation) {
        try {
            if (operation.call()) {
                succeed();
                return true;
            }
            fail("a wrong reply");
        } catch (Exception e) {
            fail(e.toString());
        }
        return false;
    }

    public void succeed() {
        successes.increment();
    }

    public void fail(String cause) {
        if (failures.getAndIncrement() == 0) {
            System.err.println("  first failure: " + cause);
        }
    }

    public long successes() {
        return successes.sum();
    }

    public long failures() {
        return failures.get();
    }
}
