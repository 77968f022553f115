package dev.muster.acceptance.history.etcd;

import dev.muster.acceptance.history.Model;

/** One key. A value is never empty, so the empty text stands for a missing key. */
final class Cell implements Model<String, Cell.Command, String> {
    static final String DONE = "done";
    static final String MISMATCH = "mismatch";

    enum Kind {
        GET,
        PUT,
        SWAP,
        DELETE
    }

    record Command(Kind kind, String expected, String value) {}

    @Override
    public String initial() {
        return "";
    }

    @Override
    public boolean allows(String state, Command command, String output) {
        return output.equals(command.kind == Kind.GET ? state : changes(state, command) ? DONE : MISMATCH);
    }

    @Override
    public String next(String state, Command command) {
        return changes(state, command) ? command.value : state;
    }

    private static boolean changes(String state, Command command) {
        return switch (command.kind) {
            case GET -> false;
            case PUT -> true;
            case SWAP -> !state.isEmpty() && state.equals(command.expected);
            case DELETE -> !state.isEmpty();
        };
    }
}
