package dev.muster.consensus.zab;

import com.google.protobuf.ByteString;
import dev.muster.consensus.store.Entry;
import dev.muster.consensus.zab.wire.Broadcast;
import dev.muster.consensus.zab.wire.Proposal;
import java.util.ArrayList;
import java.util.List;

/** Between the log's entries and their form on the wire. An instance joins the pieces of one session. */
final class Proposals {
    private ByteString begun = ByteString.EMPTY;

    static Proposal piece(Entry entry, int from, int to) {
        return Proposal.newBuilder()
                .setEpoch(entry.term())
                .setIndex(entry.index())
                .setMembers(entry.kind() == Entry.Kind.MEMBERS)
                .setData(entry.data().substring(from, to))
                .setContinued(to < entry.data().size())
                .build();
    }

    /** The entries that the broadcast completes. */
    List<Entry> take(Broadcast broadcast) {
        List<Entry> entries = new ArrayList<>(broadcast.getProposalsCount());
        for (Proposal proposal : broadcast.getProposalsList()) {
            begun = begun.concat(proposal.getData());
            if (proposal.getContinued()) continue;
            Entry.Kind kind = proposal.getMembers() ? Entry.Kind.MEMBERS : Entry.Kind.BATCH;
            entries.add(new Entry(proposal.getIndex(), proposal.getEpoch(), kind, begun));
            begun = ByteString.EMPTY;
        }
        return entries;
    }
}
