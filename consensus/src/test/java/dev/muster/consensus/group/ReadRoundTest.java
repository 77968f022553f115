package dev.muster.consensus.group;

import static org.assertj.core.api.Assertions.assertThat;

import dev.muster.consensus.proto.Members;
import dev.muster.consensus.proto.Standing;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReadRoundTest {
    private final ReadRound round = new ReadRound();

    private static Standing follows(long epoch) {
        return Standing.newBuilder().setPromisedEpoch(epoch).build();
    }

    private static Standing leads(long epoch, List<String> voters, List<String> oldVoters) {
        return follows(epoch).toBuilder()
                .setCommitIndex(70)
                .setMembers(Members.newBuilder().addAllVoters(voters).addAllOldVoters(oldVoters))
                .build();
    }

    @Test
    void aMajorityWithoutItsLeaderConfirmsNothing() {
        round.add("b", follows(4));

        assertThat(round.add("c", follows(4))).isEqualTo(ReadRound.UNCONFIRMED);
        assertThat(round.add("a", leads(4, List.of("a", "b", "c"), List.of()))).isEqualTo(70);
    }

    @Test
    void neitherALaterPromiseNorALearnerCounts() {
        round.add("a", leads(4, List.of("a", "b", "c"), List.of()));
        round.add("learner", follows(4));

        assertThat(round.add("b", follows(5))).isEqualTo(ReadRound.UNCONFIRMED);
        assertThat(round.add("c", follows(3))).isEqualTo(70);
    }

    @Test
    void aChangeOfMembersNeedsBothMajorities() {
        round.add("a", leads(4, List.of("a", "b", "d"), List.of("a", "b", "c")));

        assertThat(round.add("d", follows(4))).isEqualTo(ReadRound.UNCONFIRMED);
        assertThat(round.add("c", follows(4))).isEqualTo(70);
    }
}
