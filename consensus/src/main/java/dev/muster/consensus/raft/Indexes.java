package dev.muster.consensus.raft;

import com.alipay.sofa.jraft.FSMCaller;
import com.alipay.sofa.jraft.core.BallotBox;
import com.alipay.sofa.jraft.core.NodeImpl;
import org.apache.commons.lang3.reflect.FieldUtils;

/** The parts of JRaft's node that tell how far it is. Its own calls take a lock that is held while a vote syncs. */
record Indexes(BallotBox ballots, FSMCaller caller) {
    static Indexes of(NodeImpl node, Runnable applied) {
        try {
            FSMCaller caller = (FSMCaller) FieldUtils.readField(node, "fsmCaller", true);
            caller.addLastAppliedLogIndexListener(index -> applied.run());
            return new Indexes((BallotBox) FieldUtils.readField(node, "ballotBox", true), caller);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
        }
    }
}
