package dev.muster.server.cli;

import dev.muster.cluster.NodeAddress;
import dev.muster.server.admin.NodeReport;
import dev.muster.server.doctor.Diagnosis;
import dev.muster.server.doctor.Finding;
import dev.muster.server.doctor.Survey;
import dev.muster.server.settings.Addresses;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code muster doctor}. */
@Command(
        name = "doctor",
        description = "Ask nodes, and the members that they name, what is wrong. Exits with 1 if anything is.")
public final class DoctorCommand implements Callable<Integer> {
    /** Longer than a round of Distro's checksums and the repair that follows. */
    private static final long SECOND_LOOK_MS = 3000;

    @Mixin
    HomeOptions options = new HomeOptions();

    @Mixin
    TlsOptions tls = new TlsOptions();

    @Parameters(
            paramLabel = "HOST[:PORT]",
            split = ",",
            description = "Every node that should be in the cluster. Default: the local node.")
    List<String> addresses = new ArrayList<>();

    @Option(names = "--json", description = "Print the findings and the nodes' reports as JSON.")
    boolean json;

    @Override
    public Integer call() throws IOException, InterruptedException {
        List<NodeAddress> given = addresses.isEmpty()
                ? List.of(Addresses.local(options.settings()))
                : addresses.stream().map(AdminClient::address).toList();
        AdminClient client = new AdminClient(tls.open(options, addresses.isEmpty() ? null : addresses.get(0)), options);
        Survey first = Surveyor.survey(client, given);
        Survey last = first;
        if (Diagnosis.checksumsDiffer(first)) {
            Thread.sleep(SECOND_LOOK_MS);
            last = Surveyor.survey(client, given);
        }
        List<Finding> findings = Diagnosis.of(first, last);
        System.out.println(json ? toJson(last, findings) : toText(last, findings));
        return findings.isEmpty() ? 0 : 1;
    }

    private static String toJson(Survey survey, List<Finding> findings) {
        return new JsonObject()
                .put("healthy", findings.isEmpty())
                .put("findings", findings.stream().map(Finding::toJson).toList())
                .put(
                        "nodes",
                        survey.reports().values().stream()
                                .map(NodeReport::toJson)
                                .toList())
                .encodePrettily();
    }

    private static String toText(Survey survey, List<Finding> findings) {
        List<String> lines = new ArrayList<>();
        survey.reports()
                .forEach((address, report) -> lines.add("%s: Muster %s, %s; configs in %s"
                        .formatted(
                                address,
                                report.version(),
                                report.standalone()
                                        ? "standalone and alone; survives 0 failures"
                                        : report.role() + "; " + report.resilience(),
                                report.database() == null
                                        ? "the embedded store"
                                        : report.database().location())));
        for (Finding finding : findings)
            lines.add("\nPROBLEM  " + finding.problem() + "\nREMEDY   " + finding.remedy());
        if (findings.isEmpty()) lines.add("No problem found.");
        return String.join("\n", lines).stripLeading();
    }
}
