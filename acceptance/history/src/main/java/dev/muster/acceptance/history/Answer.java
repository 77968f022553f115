package dev.muster.acceptance.history;

/** How an operation ended, as far as its client knows. */
public sealed interface Answer<O> {
    /**
     * The operation was carried out, once. A compare-and-set that lost is also this, with an output that says so.
     *
     * @param replica one run of the node that answered: a restarted node is another replica
     */
    record Ok<O>(O output, Promise promise, String replica) implements Answer<O> {
        @Override
        public String toString() {
            return "'%s' (%s on %s)".formatted(output, promise, replica);
        }
    }

    /** The operation had no effect and never will. A read that got no value is always this. */
    record Failed<O>(String reason) implements Answer<O> {
        @Override
        public String toString() {
            return "failed: " + reason;
        }
    }

    /** A write that takes effect once or never, at any time after it began, even after its client gave up. */
    record Unknown<O>(String reason) implements Answer<O> {
        @Override
        public String toString() {
            return "unknown: " + reason;
        }
    }
}
