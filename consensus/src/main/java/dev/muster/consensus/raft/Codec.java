package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.conf.Configuration;
import com.alipay.sofa.jraft.conf.ConfigurationEntry;
import com.alipay.sofa.jraft.entity.EnumOutter;
import com.alipay.sofa.jraft.entity.LogEntry;
import com.alipay.sofa.jraft.entity.LogId;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.entity.RaftOutter;
import com.google.protobuf.UnsafeByteOperations;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.SnapshotHeader;
import dev.muster.consensus.store.Entry;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Between JRaft's types and the stored ones. A peer's "host" is its node id, which the transport resolves. */
final class Codec {
    private Codec() {}

    static PeerId peer(String nodeId) {
        return new PeerId(nodeId, 0);
    }

    static List<PeerId> peers(List<String> nodeIds) {
        return nodeIds.stream().map(Codec::peer).toList();
    }

    static List<String> nodeIds(@Nullable List<PeerId> peers) {
        return peers == null ? List.of() : peers.stream().map(PeerId::getIp).toList();
    }

    static Entry entry(LogEntry entry) {
        long index = entry.getId().getIndex();
        long term = entry.getId().getTerm();
        if (entry.getType() == EnumOutter.EntryType.ENTRY_TYPE_DATA) {
            return new Entry(index, term, Entry.Kind.BATCH, UnsafeByteOperations.unsafeWrap(entry.getData()));
        }
        Members members = Members.newBuilder()
                .addAllVoters(nodeIds(entry.getPeers()))
                .addAllLearners(nodeIds(entry.getLearners()))
                .addAllOldVoters(nodeIds(entry.getOldPeers()))
                .addAllOldLearners(nodeIds(entry.getOldLearners()))
                .build();
        return new Entry(index, term, Entry.Kind.MEMBERS, members.toByteString());
    }

    static LogEntry logEntry(Entry stored) {
        LogEntry entry = new LogEntry(EnumOutter.EntryType.ENTRY_TYPE_DATA);
        entry.setId(new LogId(stored.index(), stored.term()));
        if (stored.kind() == Entry.Kind.BATCH) {
            entry.setData(ByteBuffer.wrap(stored.data().toByteArray()));
            return entry;
        }
        Members members = stored.members();
        entry.setType(EnumOutter.EntryType.ENTRY_TYPE_CONFIGURATION);
        entry.setPeers(peers(members.getVotersList()));
        entry.setLearners(peers(members.getLearnersList()));
        if (members.getOldVotersCount() > 0) {
            entry.setOldPeers(peers(members.getOldVotersList()));
            entry.setOldLearners(peers(members.getOldLearnersList()));
        }
        return entry;
    }

    static ConfigurationEntry configuration(Entry stored) {
        Members members = stored.members();
        return new ConfigurationEntry(
                new LogId(stored.index(), stored.term()),
                new Configuration(peers(members.getVotersList()), peers(members.getLearnersList())),
                new Configuration(peers(members.getOldVotersList()), peers(members.getOldLearnersList())));
    }

    static RaftOutter.SnapshotMeta meta(SnapshotHeader header) {
        Members members = header.getMembers();
        return RaftOutter.SnapshotMeta.newBuilder()
                .setLastIncludedIndex(header.getIndex())
                .setLastIncludedTerm(header.getTerm())
                .addAllPeers(printed(members.getVotersList()))
                .addAllLearners(printed(members.getLearnersList()))
                .addAllOldPeers(printed(members.getOldVotersList()))
                .addAllOldLearners(printed(members.getOldLearnersList()))
                .build();
    }

    static SnapshotHeader header(RaftOutter.SnapshotMeta meta) {
        return SnapshotHeader.newBuilder()
                .setIndex(meta.getLastIncludedIndex())
                .setTerm(meta.getLastIncludedTerm())
                .setMembers(Members.newBuilder()
                        .addAllVoters(parsed(meta.getPeersList()))
                        .addAllLearners(parsed(meta.getLearnersList()))
                        .addAllOldVoters(parsed(meta.getOldPeersList()))
                        .addAllOldLearners(parsed(meta.getOldLearnersList())))
                .build();
    }

    private static List<String> printed(List<String> nodeIds) {
        return nodeIds.stream().map(id -> peer(id).toString()).toList();
    }

    private static List<String> parsed(List<String> peers) {
        return nodeIds(peers.stream().map(PeerId::parsePeer).toList());
    }
}
