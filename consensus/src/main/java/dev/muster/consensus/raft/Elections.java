package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.core.NodeImpl;
import com.alipay.sofa.jraft.core.State;
import com.alipay.sofa.jraft.entity.PeerId;
import com.alipay.sofa.jraft.util.RepeatedTimer;
import com.alipay.sofa.jraft.util.Utils;
import dev.muster.consensus.core.Threads;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.commons.lang3.reflect.MethodUtils;

/** Two things about elections that JRaft offers no call for. They reach into its node, so its version is pinned. */
final class Elections {
    private static final Duration FIRST_TURN = Duration.ofMillis(50);
    private static final int ROUNDS = 6;

    private Elections() {}

    /** A node that starts as a learner has no election timer, and JRaft starts none when it becomes a voter. */
    static void startTimerOfLearner(NodeImpl node) {
        try {
            ((RepeatedTimer) FieldUtils.readField(node, "electionTimer", true)).start();
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }

    /**
     * Lets the election timeout run out now. The voters take turns, ever longer ones, so that they do not split the vote. It is the usual
     * pre-vote: if the leader lives, those that still hear it refuse and nothing changes.
     */
    static void replaceDeadLeader(NodeImpl node, String leader, List<String> votersUp, BooleanSupplier over) {
        try {
            for (int round = 0; round < ROUNDS; round++) {
                for (String voter : votersUp) {
                    // Each turn, since a message from the leader may still have been on its way.
                    forgetLeader(node, leader);
                    if (voter.equals(node.getServerId().getIp())) campaign(node);
                    if (Threads.waitFor(FIRST_TURN.multipliedBy(1L << round), over)) return;
                }
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(e);
        }
    }

    private static void forgetLeader(NodeImpl node, String leader) throws ReflectiveOperationException {
        PeerId followed = node.getLeaderId();
        if (followed == null || !followed.getIp().equals(leader)) return;
        long longAgo = Utils.monotonicMs() - node.getOptions().getElectionTimeoutMs();
        FieldUtils.writeField(node, "lastLeaderTimestamp", longAgo, true);
    }

    private static void campaign(NodeImpl node) throws ReflectiveOperationException {
        boolean voteWasSplit = node.getNodeState() == State.STATE_CANDIDATE;
        MethodUtils.invokeMethod(node, true, voteWasSplit ? "handleVoteTimeout" : "handleElectionTimeout");
    }
}
