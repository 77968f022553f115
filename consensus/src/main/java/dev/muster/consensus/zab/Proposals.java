package dev.muster.consensus.zab;

import dev.muster.consensus.store.Entry;
import dev.muster.consensus.zab.wire.Broadcast;
import dev.muster.consensus.zab.wire.Proposal;
import java.util.ArrayList;
import java.util.List;

/** Between the log's entries and their form on the wire. */
final class Proposals {
    private Proposals() {}

    static Proposal of(Entry entry) {
        return Proposal.newBuilder()
                .setEpoch(entry.term())
                .setIndex(entry.index())
                .setMembers(entry.kind() == Entry.Kind.MEMBERS)
                .setData(entry.data())
                .build();
    }

    static List<Entry> entries(Broadcast broadcast) {
        List<Entry> entries = new ArrayList<>(broadcast.getProposalsCount());
        for (Proposal proposal : broadcast.getProposalsList()) {
            Entry.Kind kind = proposal.getMembers() ? Entry.Kind.MEMBERS : Entry.Kind.BATCH;
            entries.add(new Entry(proposal.getIndex(), proposal.getEpoch(), kind, proposal.getData()));
        }
        return entries;
    }
}
