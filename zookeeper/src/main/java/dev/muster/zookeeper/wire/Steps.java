package dev.muster.zookeeper.wire;

import java.io.IOException;
import java.util.List;
import org.apache.zookeeper.proto.ErrorResponse;
import org.apache.zookeeper.proto.MultiHeader;

/** The framing of the steps of a multi and a multiRead, in which each step follows a header. */
public final class Steps {
    /** In place of an opcode, after the last step. */
    public static final int END = Integer.MIN_VALUE;

    /** Of the header before each step and after the last. */
    public static final int HEADER_BYTES = 9;

    public static final Body LAST = out -> out.write(new MultiHeader(Steps.ERROR, true, -1));

    private static final int ERROR = -1;

    private Steps() {}

    /** The opcode of the step whose record comes next, or {@link #END}. */
    public static int next(JuteInput in) throws IOException {
        MultiHeader header = in.read(new MultiHeader());
        return header.getDone() ? END : header.getType();
    }

    public static Body result(int op, Body body) {
        return out -> body.writeTo(out.write(new MultiHeader(op, false, 0)));
    }

    public static Body error(Code code) {
        return out -> out.write(new MultiHeader(ERROR, false, code.number())).write(new ErrorResponse(code.number()));
    }

    public static Body all(List<Body> steps) {
        return new Body() {
            @Override
            public void writeTo(JuteOutput out) throws IOException {
                for (Body step : steps) step.writeTo(out);
                LAST.writeTo(out);
            }

            @Override
            public int weight() {
                return (1 + steps.size()) * Body.super.weight();
            }
        };
    }
}
