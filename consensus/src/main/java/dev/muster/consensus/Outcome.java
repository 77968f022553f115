package dev.muster.consensus;

/** What became of a proposed command. Reasons are written for the user who asked for the write. */
public sealed interface Outcome<R> {
    /** The result of an applied command; any other outcome throws {@link WriteFailedException}. */
    R orThrow();

    record Applied<R>(R result) implements Outcome<R> {
        @Override
        public R orThrow() {
            return result;
        }
    }

    /** The command is not in the log and never will be, so it is safe to propose again. */
    record Refused<R>(String reason) implements Outcome<R> {
        @Override
        public R orThrow() {
            throw new WriteFailedException("nothing was written: " + reason);
        }
    }

    /** The command may have applied, or may yet. */
    record Unknown<R>(String reason) implements Outcome<R> {
        @Override
        public R orThrow() {
            throw new WriteFailedException("the write may or may not take effect: " + reason);
        }
    }
}
