package dev.muster.consensus.group;

import com.google.protobuf.ByteString;
import dev.muster.consensus.Stamp;
import dev.muster.consensus.StateMachine;
import dev.muster.consensus.proto.Seat;
import dev.muster.consensus.proto.Seats;
import java.io.IOException;
import java.io.InputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Where each member was last seen, and which nodes an operator removed or made observers. Who votes is the engine's business. */
public final class AddressBook implements StateMachine<Boolean> {
    public static final int ID = 2;
    private static final int REMEMBERED_REMOVALS = 256;

    /** Oldest first; replaced, never changed. */
    private volatile Map<String, Seat> seats = Map.of();

    public AddressBook() {}

    @Override
    public int id() {
        return ID;
    }

    @Nullable
    Seat seat(String nodeId) {
        return seats.get(nodeId);
    }

    boolean isRemoved(String nodeId) {
        Seat seat = seat(nodeId);
        return seat != null && seat.getRemoved();
    }

    boolean isObserver(String nodeId) {
        Seat seat = seat(nodeId);
        return seat != null && seat.getObserver();
    }

    @Override
    public Boolean apply(ByteString command, Stamp stamp) throws IOException {
        Seat seat = Seat.parseFrom(command);
        Map<String, Seat> next = new LinkedHashMap<>(seats);
        next.remove(seat.getNodeId());
        if (!seat.getAddress().isEmpty() || seat.getRemoved()) next.put(seat.getNodeId(), seat);
        List<Seat> removed = next.values().stream().filter(Seat::getRemoved).toList();
        if (removed.size() > REMEMBERED_REMOVALS) next.remove(removed.get(0).getNodeId());
        seats = next;
        return true;
    }

    @Override
    public Image capture() {
        return Seats.newBuilder().addAllSeats(seats.values()).build()::writeTo;
    }

    @Override
    public void restore(InputStream image) throws IOException {
        Map<String, Seat> restored = new LinkedHashMap<>();
        for (Seat seat : Seats.parseFrom(image).getSeatsList()) restored.put(seat.getNodeId(), seat);
        seats = restored;
    }
}
