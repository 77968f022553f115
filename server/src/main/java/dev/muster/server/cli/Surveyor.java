package dev.muster.server.cli;

import dev.muster.cluster.NodeAddress;
import dev.muster.server.admin.NodeReport;
import dev.muster.server.doctor.Survey;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Gathers a {@link Survey} over HTTP. */
final class Surveyor {
    private Surveyor() {}

    /** Asks the given nodes side by side, and then the members that they name, until no new address comes up. */
    static Survey survey(AdminClient client, List<NodeAddress> given) {
        Map<String, NodeReport> reports = new LinkedHashMap<>();
        Map<String, String> silent = new LinkedHashMap<>();
        Set<String> asked = new HashSet<>();
        Set<String> heardIds = new HashSet<>();
        List<String> next = given.stream().map(NodeAddress::toString).toList();
        while (!next.isEmpty()) {
            Map<String, FutureTask<NodeReport>> round = new LinkedHashMap<>();
            for (String address : next) {
                if (asked.add(address)) round.put(address, ask(client, address));
            }
            round.forEach((address, answer) -> {
                try {
                    // A copied data folder gives two nodes one id, and then their own addresses tell them apart.
                    NodeReport report = answer.get();
                    if (heardIds.add(report.nodeId() + report.address())) reports.put(address, report);
                } catch (ExecutionException | InterruptedException e) {
                    silent.put(
                            address,
                            String.valueOf(
                                    Objects.requireNonNullElse(e.getCause(), e).getMessage()));
                }
            });
            reports.values().forEach(report -> {
                if (!report.standalone()) asked.add(report.address());
            });
            next = reports.values().stream()
                    .filter(report -> !report.standalone())
                    .flatMap(NodeReport::named)
                    .filter(address -> !asked.contains(address))
                    .toList();
        }
        return new Survey(reports, silent);
    }

    private static FutureTask<NodeReport> ask(AdminClient client, String address) {
        FutureTask<NodeReport> answer = new FutureTask<>(() -> client.status(AdminClient.address(address)));
        new Thread(answer, "ask " + address).start();
        return answer;
    }
}
