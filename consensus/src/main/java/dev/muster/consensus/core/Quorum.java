package dev.muster.consensus.core;

import dev.muster.consensus.proto.Members;
import java.util.LinkedHashSet;
import java.util.Set;

/** Who takes part in a log, and how many of them decide. */
public final class Quorum {
    private Quorum() {}

    /** Voters and learners, also those on their way out. */
    public static Set<String> everyone(Members members) {
        Set<String> ids = new LinkedHashSet<>(members.getVotersList());
        ids.addAll(members.getOldVotersList());
        ids.addAll(members.getLearnersList());
        return ids;
    }

    public static int majority(int voters) {
        return voters / 2 + 1;
    }
}
