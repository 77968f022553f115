package dev.muster.acceptance.zookeeper;

import java.util.List;
import org.apache.jute.Record;

/** An opcode and the records that follow its header. */
record Request(int op, List<Record> body) {
    static Request of(int op, Record... body) {
        return new Request(op, List.of(body));
    }

    @Override
    public String toString() {
        return "op " + op + " " + body.toString().replace("\n", "");
    }
}
