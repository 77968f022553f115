package dev.muster.consensus.store;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where each live entry is, with its term: eight bytes of memory for an entry. Lists of members are kept whole. Any thread. */
final class EntryIndex {
    private static final int MIN_CAPACITY = 256;

    private final NavigableMap<Long, Long> termsByFirstIndex = new TreeMap<>();
    private final NavigableMap<Long, Entry> members = new TreeMap<>();
    private long[] places = new long[MIN_CAPACITY];
    private long first = 1;
    private int count;

    record Place(int segment, int position) {}

    synchronized long first() {
        return first;
    }

    synchronized long last() {
        return first + count - 1;
    }

    synchronized @Nullable Place place(long index) {
        if (index < first || index > last()) return null;
        long place = places[(int) (index - first)];
        return new Place((int) (place >>> Integer.SIZE), (int) place);
    }

    /** 0 for an entry that is not here. */
    synchronized long term(long index) {
        if (index < first || index > last()) return 0;
        return requireNonNull(termsByFirstIndex.floorEntry(index)).getValue();
    }

    synchronized Map<Long, Long> termsByFirstIndex() {
        return Map.copyOf(termsByFirstIndex);
    }

    synchronized List<Entry> membersEntries() {
        return List.copyOf(members.values());
    }

    synchronized @Nullable Entry lastMembersEntry() {
        return members.isEmpty() ? null : members.lastEntry().getValue();
    }

    /** Takes in a frame that lies at {@code position} of a segment. */
    synchronized void add(Frame frame, List<Entry> entries, int segment, int position) {
        if (frame.restart() || frame.firstIndex() < first || frame.firstIndex() > last() + 1) {
            first = frame.firstIndex();
            dropFrom(0);
        } else if (frame.firstIndex() <= last()) {
            dropFrom(frame.firstIndex());
        }
        int at = position + Frame.HEADER_BYTES;
        for (Entry entry : entries) {
            if (term(entry.index() - 1) != entry.term()) termsByFirstIndex.put(entry.index(), entry.term());
            if (entry.kind() == Entry.Kind.MEMBERS) members.put(entry.index(), entry);
            if (count == places.length) places = Arrays.copyOf(places, 2 * count);
            places[count++] = ((long) segment << Integer.SIZE) | at;
            at += Frame.storedBytes(entry);
        }
    }

    private void dropFrom(long index) {
        count = (int) Math.max(0, index - first);
        termsByFirstIndex.tailMap(index).clear();
        members.tailMap(index).clear();
    }

    /** Takes an index no higher than one past the last. */
    synchronized void dropBefore(long index) {
        if (index <= first) return;
        long term = term(index);
        termsByFirstIndex.headMap(index).clear();
        if (term != 0) termsByFirstIndex.put(index, term);
        members.headMap(index).clear();
        int dropped = (int) (index - first);
        count -= dropped;
        places = Arrays.copyOfRange(places, dropped, dropped + count + MIN_CAPACITY);
        first = index;
    }
}
