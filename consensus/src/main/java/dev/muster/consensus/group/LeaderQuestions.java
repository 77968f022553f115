package dev.muster.consensus.group;

import com.google.protobuf.ByteString;
import dev.muster.consensus.CoordinationLog;
import dev.muster.consensus.core.Supervisor;
import dev.muster.consensus.proto.LeaderQuestion;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Takes questions to the leader. Any thread; never blocks. */
public final class LeaderQuestions {
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    private final Network network;
    private final View view;
    private final Map<Integer, CoordinationLog.LeaderDuty> duties = new ConcurrentHashMap<>();

    public LeaderQuestions(Network network, View view) {
        this.network = network;
        this.view = view;
        network.onRequest(Channel.ASK_LEADER, LeaderQuestion.parser(), (from, question) -> answer(question));
    }

    public void serve(int machine, CoordinationLog.LeaderDuty duty) {
        duties.put(machine, duty);
    }

    public CompletableFuture<ByteString> ask(int machine, ByteString body) {
        String leader = view.leader();
        if (leader == null) return Network.failure("no leader has been elected");
        LeaderQuestion question =
                LeaderQuestion.newBuilder().setMachine(machine).setBody(body).build();
        return network.request(leader, Channel.ASK_LEADER, question.toByteString(), PATIENCE);
    }

    private CompletableFuture<ByteString> answer(LeaderQuestion question) {
        Supervisor.Leadership now = view.leadership();
        CoordinationLog.LeaderDuty duty = duties.get(question.getMachine());
        if (duty == null || !network.self().equals(now.leader())) return Network.failure("the node does not lead");
        return duty.answer(now.epoch(), question.getBody());
    }
}
