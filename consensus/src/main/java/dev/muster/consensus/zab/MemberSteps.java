package dev.muster.consensus.zab;

import dev.muster.consensus.proto.Members;
import java.util.ArrayList;
import java.util.List;

/** Breaks a change of members into steps of one voter, so that each majority overlaps with the next. */
final class MemberSteps {
    private MemberSteps() {}

    /** Adds before it removes: the node to be replaced is often down, and the rest may need the new one for a majority. */
    static Members next(Members now, Members wanted) {
        List<String> voters = new ArrayList<>(now.getVotersList());
        List<String> coming = wanted.getVotersList().stream()
                .filter(id -> !voters.contains(id))
                .toList();
        List<String> going = voters.stream()
                .filter(id -> !wanted.getVotersList().contains(id))
                .toList();
        if (coming.size() + going.size() <= 1) return wanted;
        if (coming.isEmpty()) voters.remove(going.get(0));
        else voters.add(coming.get(0));
        return Members.newBuilder()
                .addAllVoters(voters)
                .addAllLearners(now.getLearnersList().stream()
                        .filter(id -> !voters.contains(id))
                        .toList())
                .build();
    }
}
