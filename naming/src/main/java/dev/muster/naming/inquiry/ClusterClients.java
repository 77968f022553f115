package dev.muster.naming.inquiry;

import static java.util.Objects.requireNonNullElse;

import com.google.protobuf.ByteString;
import dev.muster.cluster.NodeAddress;
import dev.muster.cluster.Questions;
import dev.muster.naming.Client;
import dev.muster.naming.Instance;
import dev.muster.naming.InstanceFormat;
import dev.muster.naming.Listing;
import dev.muster.naming.Naming;
import dev.muster.naming.ServiceName;
import dev.muster.naming.distro.Owner;
import dev.muster.naming.format.Inquiry;
import dev.muster.naming.inquiry.Tie.Relation;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who publishes and who subscribes, on all nodes. It keeps no index, which every register would pay for, and walks the
 * registry when it is asked. Any thread; never blocks.
 */
public final class ClusterClients {
    private static final String TOPIC = "naming.clients";

    /**
     * What was found, sorted by client.
     *
     * @param silent the nodes whose clients are missing from it
     */
    public record Found(List<Tie> ties, Set<NodeAddress> silent) {}

    private final Naming naming;
    private final Questions questions;
    private final Walker walker;
    private final String self;

    public ClusterClients(Naming naming, Questions questions, Walker walker, NodeAddress self) {
        this.naming = naming;
        this.questions = questions;
        this.walker = walker;
        this.self = self.toString();
        questions.serve(TOPIC, question -> walker.walk(() -> answer(question)));
    }

    /** This node's address. */
    public String self() {
        return self;
    }

    public String nodeOf(Owner owner) {
        return requireNonNullElse(owner.peer(), self);
    }

    /** A null service means all services, and an empty id all clients. Completes on the {@link Walker}. */
    public CompletableFuture<Found> find(Relation relation, @Nullable ServiceName service, String clientId) {
        Inquiry.TiesQuestion.Builder question =
                Inquiry.TiesQuestion.newBuilder().setRelation(relation.name()).setClientId(clientId);
        if (service != null) question.setService(InstanceFormat.encode(service));
        return questions
                .askAll(TOPIC, question.build().toByteString())
                .thenApplyAsync(
                        answers -> new Found(
                                Stream.concat(
                                                answers.given().entrySet().stream()
                                                        .flatMap(ClusterClients::decode),
                                                unconnectedPublishers(relation, service)
                                                        .filter(isOf(clientId)))
                                        .distinct()
                                        .sorted(Comparator.comparing(
                                                tie -> tie.client().id()))
                                        .toList(),
                                answers.missing().keySet()),
                        walker);
    }

    private static Stream<Tie> decode(Map.Entry<NodeAddress, ByteString> answer) {
        String node = answer.getKey().toString();
        return InquiryFormat.parse(Inquiry.Ties.parser(), answer.getValue()).getTiesList().stream()
                .map(tie -> InquiryFormat.decode(node, tie));
    }

    /** What only this node knows: its connections, and those that it pushes to. */
    private ByteString answer(ByteString bytes) {
        Inquiry.TiesQuestion question = InquiryFormat.parse(Inquiry.TiesQuestion.parser(), bytes);
        ServiceName service = question.hasService() ? InstanceFormat.decode(question.getService()) : null;
        Stream<Tie> ties = switch (Relation.valueOf(question.getRelation())) {
            case PRESENT ->
                Stream.concat(
                                naming.clients().values().stream(),
                                subscribers(null).map(Tie::client))
                        .distinct()
                        .map(client -> new Tie(self, client, null, null));
            case PUBLISHES -> services(service).stream().flatMap(this::connectedPublishers);
            case SUBSCRIBES -> subscribers(service);
        };
        return Inquiry.Ties.newBuilder()
                .addAllTies(ties.filter(isOf(question.getClientId()))
                        .map(InquiryFormat::encode)
                        .toList())
                .build()
                .toByteString();
    }

    private Stream<Tie> subscribers(@Nullable ServiceName only) {
        return (only != null ? Set.of(only) : naming.subscriptions().services())
                .stream()
                        .flatMap(service -> naming.subscriptions().clients(service).stream()
                                .map(client -> new Tie(self, client, service, null)));
    }

    private Stream<Tie> connectedPublishers(ServiceName service) {
        return naming.registry().listings(service).stream()
                .filter(listing -> listing.kind() == Listing.Kind.CONNECTION)
                .mapMulti((listing, found) -> {
                    Owner owner = naming.distro().owner(service, listing);
                    Client client = owner.peer() == null && !owner.held()
                            ? naming.clients().get(owner.connection())
                            : null;
                    if (client != null)
                        found.accept(new Tie(
                                self, client, service, listing.registered().key()));
                });
    }

    /** Every node knows these. */
    private Stream<Tie> unconnectedPublishers(Relation relation, @Nullable ServiceName only) {
        if (relation == Relation.SUBSCRIBES) return Stream.empty();
        return services(only).stream()
                .flatMap(service -> naming.registry().listings(service).stream()
                        .filter(listing -> listing.kind() != Listing.Kind.CONNECTION)
                        .map(listing -> {
                            Instance instance = listing.registered();
                            Client client = Client.at(instance.endpoint(), instance.ephemeral(), "", "");
                            String node = nodeOf(naming.distro().owner(service, listing));
                            return relation == Relation.PRESENT
                                    ? new Tie(node, client, null, null)
                                    : new Tie(node, client, service, instance.key());
                        }));
    }

    private Collection<ServiceName> services(@Nullable ServiceName only) {
        return only != null ? Set.of(only) : naming.registry().services();
    }

    private static Predicate<Tie> isOf(String clientId) {
        return tie -> clientId.isEmpty() || tie.client().id().equals(clientId);
    }
}
