package dev.muster.acceptance.history;

/** A config or a persistent instance. As in Nacos, a compare-and-set wins if there is nothing to compare with. */
public final class Register implements Model<String, Command, String> {
    public static final String ABSENT = "";
    public static final String DONE = "done";
    public static final String MISMATCH = "mismatch";

    @Override
    public String initial() {
        return ABSENT;
    }

    @Override
    public boolean allows(String state, Command input, String output) {
        return output.equals(answer(state, input));
    }

    @Override
    public String next(String state, Command input) {
        return input instanceof Command.Get || loses(state, input) ? state : input.value();
    }

    String answer(String state, Command input) {
        if (input instanceof Command.Get) return state;
        return loses(state, input) ? MISMATCH : DONE;
    }

    private static boolean loses(String state, Command input) {
        return input instanceof Command.Swap swap && !state.equals(ABSENT) && !state.equals(swap.expected());
    }
}
