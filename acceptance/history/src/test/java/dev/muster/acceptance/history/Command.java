package dev.muster.acceptance.history;

/** What can be asked of a {@link Register}. */
public sealed interface Command {
    /** What the key holds if the command takes effect. */
    default String value() {
        return Register.ABSENT;
    }

    record Get() implements Command {}

    record Put(String value) implements Command {}

    record Swap(String expected, String value) implements Command {}

    record Remove() implements Command {}
}
