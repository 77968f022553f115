package dev.muster.consensus.group;

import dev.muster.consensus.core.Quorum;
import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.Standing;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The answers to one question, "where do you stand?", put after some reads began. If a majority of the leader's voters had
 * promised no later epoch than the leader's, then no later leader had committed anything, and the leader's commit index
 * covers every write that was acknowledged before. One thread at a time.
 */
final class ReadRound {
    static final long UNCONFIRMED = -1;

    private final Map<String, Long> promises = new HashMap<>();
    private @Nullable Standing leader;

    /** Returns the index that the reads must wait for, or {@link #UNCONFIRMED}. */
    long add(String node, Standing standing) {
        promises.put(node, standing.getPromisedEpoch());
        if (standing.hasMembers() && (leader == null || standing.getPromisedEpoch() > leader.getPromisedEpoch()))
            leader = standing;
        if (leader == null) return UNCONFIRMED;
        Members members = leader.getMembers();
        long epoch = leader.getPromisedEpoch();
        boolean confirmed = agree(members.getVotersList(), epoch)
                && (members.getOldVotersCount() == 0 || agree(members.getOldVotersList(), epoch));
        return confirmed ? leader.getCommitIndex() : UNCONFIRMED;
    }

    private boolean agree(List<String> voters, long epoch) {
        int agreeing = 0;
        for (String voter : voters) if (promises.getOrDefault(voter, Long.MAX_VALUE) <= epoch) agreeing++;
        return agreeing >= Quorum.majority(voters.size());
    }
}
