package dev.muster.acceptance.history.zookeeper;

import dev.muster.acceptance.history.Model;

/** One znode's data and version, as a model for histories. An answer is "DATA at VERSION", or {@link #MISMATCH}. */
final class Znode implements Model<Znode.State, Znode.Call, String> {
    static final String MISMATCH = "mismatch";
    static final Call READ = new Call(null, -1);

    record State(String data, int version) {
        @Override
        public String toString() {
            return data + " at " + version;
        }
    }

    /** A setData, or a read if it has no data. */
    record Call(String data, int version) {}

    @Override
    public State initial() {
        return new State("", 0);
    }

    @Override
    public boolean allows(State state, Call call, String output) {
        return output.equals(loses(state, call) ? MISMATCH : next(state, call).toString());
    }

    @Override
    public State next(State state, Call call) {
        return call.data == null || loses(state, call) ? state : new State(call.data, state.version + 1);
    }

    private static boolean loses(State state, Call call) {
        return call.version != -1 && call.version != state.version;
    }
}
