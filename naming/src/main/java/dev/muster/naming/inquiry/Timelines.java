package dev.muster.naming.inquiry;

import com.google.protobuf.ByteString;
import dev.muster.cluster.Questions;
import dev.muster.naming.Change;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.Registry;
import dev.muster.naming.ServiceName;
import dev.muster.naming.format.Inquiry;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A service's recent changes: what this node has seen since it began to serve, and before that what the node that has
 * run for longest saw. Any thread; never blocks.
 */
public final class Timelines {
    private static final String TOPIC = "naming.timeline";

    private final Registry registry;
    private final Questions questions;
    private final long startedNanos = System.nanoTime();

    /** Make it once the node has what its peers have, because fetching that looks like a wave of registrations. */
    public Timelines(Registry registry, Questions questions) {
        this.registry = registry;
        this.questions = questions;
        questions.serve(TOPIC, question -> CompletableFuture.completedFuture(answer(question)));
    }

    /** Oldest first. */
    public CompletableFuture<List<Change>> of(ServiceName service) {
        ByteString question = Inquiry.TimelineQuestion.newBuilder()
                .setService(InstanceFormat.encode(service))
                .setRunningMs(runningMs())
                .build()
                .toByteString();
        return questions
                .askAll(TOPIC, question)
                .thenApply(answers -> answers.given().values().stream()
                        .skip(1) // this node's own
                        .map(answer -> InquiryFormat.parse(Inquiry.Timeline.parser(), answer))
                        .filter(answer -> answer.getChangesCount() > 0)
                        .max(Comparator.comparingLong(Inquiry.Timeline::getRunningMs))
                        .map(earlier -> continuing(earlier, service))
                        .orElseGet(() -> registry.timeline(service)));
    }

    private List<Change> continuing(Inquiry.Timeline earlier, ServiceName service) {
        long startMs = System.currentTimeMillis() - runningMs();
        return Stream.concat(
                        earlier.getChangesList().stream().flatMap(change -> InquiryFormat.decode(change).stream()),
                        registry.timeline(service).stream().filter(change -> change.timeMs() >= startMs))
                .toList();
    }

    /** The asker's start is given as an age, because wall clocks may differ. */
    private ByteString answer(ByteString bytes) {
        Inquiry.TimelineQuestion question = InquiryFormat.parse(Inquiry.TimelineQuestion.parser(), bytes);
        Inquiry.Timeline.Builder answer = Inquiry.Timeline.newBuilder().setRunningMs(runningMs());
        if (answer.getRunningMs() > question.getRunningMs()) {
            long askerStartMs = System.currentTimeMillis() - question.getRunningMs();
            for (Change change : registry.timeline(InstanceFormat.decode(question.getService()))) {
                if (change.timeMs() < askerStartMs) answer.addChanges(InquiryFormat.encode(change));
            }
        }
        return answer.build().toByteString();
    }

    private long runningMs() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - startedNanos);
    }
}
