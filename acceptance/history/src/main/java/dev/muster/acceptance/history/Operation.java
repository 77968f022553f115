package dev.muster.acceptance.history;

import java.util.Locale;

/** One call of one client. All times in a history come from one monotonic clock. */
public record Operation<I, O>(String key, I input, Answer<O> answer, long startNanos, long endNanos) {
    /** Whether the promise made for this operation puts it after the other one. */
    boolean mustFollow(Operation<I, O> other) {
        if (other.endNanos >= startNanos || !(other.answer instanceof Answer.Ok<O> earlier)) return false;
        if (!(answer instanceof Answer.Ok<O> own)) return true;
        boolean sameReplica = own.replica().equals(earlier.replica());
        return switch (own.promise()) {
            case WRITE, LINEARIZABLE_READ -> true;
            case FRESH_READ -> sameReplica || earlier.promise() == Promise.WRITE;
            case LOCAL_READ -> sameReplica;
        };
    }

    boolean isRead() {
        return answer instanceof Answer.Ok<O> ok && ok.promise() != Promise.WRITE;
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT, "%.4f to %.4f s  %s  %s -> %s", startNanos / 1e9, endNanos / 1e9, key, input, answer);
    }
}
